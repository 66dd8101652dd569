// Drives the kit's simulator. tests/support/simulators.py describes the commands.

import { readFileSync } from "node:fs";
import { loadSync } from "@grpc/proto-loader";
import { Games } from "./dist/src/kit/games.js";
import { Bot, Random } from "./dist/src/kit/index.js";
import { Pile, rank, State } from "./dist/src/kit/simulator/index.js";

const options = { includeDirs: ["proto"], enums: Number, defaults: true, oneofs: true };
const messages = loadSync("ryzykanci/v1/referee.proto", options);
const decoded = (type, text) =>
  messages[`ryzykanci.v1.${type}`].deserialize(Buffer.from(text, "hex"));
const hex = (type, value) =>
  Buffer.from(messages[`ryzykanci.v1.${type}`].serialize(value)).toString("hex");

const numbers = (text) => text.split(" ").filter(Boolean).map(Number);
const joined = (parts) => parts.map((part) => [...part].join(" ")).join(";");

const hexMoves = new Map();

function hexMove(move) {
  if (!hexMoves.has(move)) hexMoves.set(move, hex("Move", { [move.kind]: move }));
  return hexMoves.get(move);
}

function draws(text) {
  const left = numbers(text);
  return {
    below(count) {
      const draw = left.shift();
      if (!(draw < count)) throw new RangeError(`the next draw, ${draw}, is not below ${count}`);
      return draw;
    },
  };
}

function shown(state) {
  return joined([
    [state.round, state.seat, state.turnSeat, state.intimidated],
    state.active,
    state.forfeited,
    state.threats,
    state.facedThreats,
    state.discardedThreats,
    state.deck,
    state.discards,
    ...state.hands.flatMap((hand, seat) => [hand, state.expeditions[seat], state.treasures[seat]]),
    state.legalMoves().map(hexMove),
  ]);
}

function ranked({ winner, seats }) {
  return joined([
    winner === undefined ? [] : [winner],
    seats.map((seat) => seat.place),
    seats.map((seat) => seat.score),
    [...seats.keys()].filter((seat) => seats[seat].disqualified),
  ]);
}

/** Only a plain Error is a refusal. A TypeError, say, is an accident, and ends the driver. */
function orRefusal(work) {
  try {
    return work();
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return `error ${error.message}`;
  }
}

/** It hears of each decision through the kit's runtime, as any bot does. */
class Sampler extends Bot {
  static count = 0;
  static said;

  /** The knowledge must not depend on lists that a bot may change. */
  onEvent(event) {
    for (const value of Object.values(event)) if (Array.isArray(value)) value.length = 0;
  }

  choose(view, moves) {
    Sampler.said = orRefusal(() => {
      const { knowledge } = this;
      const known = [knowledge.deck()];
      for (let seat = 0; seat < this.seatCount; seat++) {
        known.push(knowledge.hand(seat), knowledge.treasure(seat));
      }
      const worlds = Array.from({ length: Sampler.count }, () => shown(this.sample(view, moves)));
      return [joined(known), ...worlds].join("|");
    });
    return moves[0];
  }
}

const games = new Games(Sampler);
const random = new Random(1);
let state;

function answer(command, first, second, ...rest) {
  switch (command) {
    case "new":
      state = State.deal(Number(first), draws(rest[0]), numbers(second));
      return shown(state);
    case "apply": {
      const move = decoded("Move", first);
      state.apply({ kind: move.kind, ...move[move.kind] }, draws(second));
      return shown(state);
    }
    case "show":
      return shown(state);
    case "view":
      return hex("View", state.view(Number(first)));
    case "result":
      return ranked(state.result());
    case "rank": {
      const piles = [second, ...rest].map((text) => Pile.from(numbers(text)));
      return ranked(rank(piles, numbers(first)));
    }
    case "random":
      return Array.from({ length: Number(first) }, () => hexMove(state.randomMove(random))).join(
        " ",
      );
    case "play_out": {
      const copy = State.deal(state.seatCount, random);
      copy.playOutRandomly(2, random); // So that there is something to overwrite.
      copy.copyFrom(state).playOutRandomly(Number(first), random);
      return shown(copy);
    }
    case "play_last": {
      const copy = state.copy();
      let asked = 0;
      copy.playOut(Number(first), draws(second), () => asked++);
      return shown(copy);
    }
    case "decide": {
      Sampler.count = Number(first);
      const decisions = [decoded("Decision", second)];
      const [{ error }] = games.answer({ finished: [], decisions, timePerDecisionMs: 100 });
      if (error) throw new TypeError(error);
      return Sampler.said;
    }
    default:
      throw new TypeError(`unknown command: ${command}`);
  }
}

for (const line of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  process.stdout.write(`${orRefusal(() => answer(...line.split(";")))}\n`);
}
