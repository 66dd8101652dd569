import assert from "node:assert/strict";
import { test } from "node:test";
import { Card, Game, type Move, Threat } from "./kit/index.js";
import { player, view } from "./kit/testing.js";
import { Strategy } from "./strategy.js";

test("it leaves an opponent the threat that hurts", () => {
  const opponent = player({ expedition: [Card.GUIDE_THREE_GEMS], handSize: 1 });
  const threats = [Threat.JAGUAR, Threat.NATIVE];
  const table = view({ players: [player(), opponent], threats, deckSize: 45 });
  const jaguar: Move = { kind: "faceThreat", threat: Threat.JAGUAR, position: 0 };
  const native: Move = { kind: "faceThreat", threat: Threat.NATIVE, position: 0 };
  const bot = new Strategy(new Game());
  bot.playouts = 200;

  assert.deepEqual(bot.choose(table, [native, jaguar]), jaguar);
});
