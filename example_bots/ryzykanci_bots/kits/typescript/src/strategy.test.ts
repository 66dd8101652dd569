import assert from "node:assert/strict";
import { test } from "node:test";
import { Card, Game, type Move, Threat } from "./kit/index.js";
import { player, view } from "./kit/testing.js";
import { Strategy } from "./strategy.js";

test("it faces the threat that spares its gems", () => {
  const me = player({ expedition: [Card.GUIDE_THREE_GEMS, Card.REPORTER_RING] });
  const table = view({ players: [me, player()], threats: [Threat.VOLCANO, Threat.NATIVE] });
  const volcano: Move = { kind: "faceThreat", threat: Threat.VOLCANO, position: 0 };
  const native: Move = { kind: "faceThreat", threat: Threat.NATIVE, position: 0 };

  assert.deepEqual(new Strategy(new Game()).choose(table, [volcano, native]), volcano);
});
