// Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
// the round out, and keep the move that does best on average.
//
// Edit `policy`, which is how everyone is imagined to play, and `promise`, which values a treasure.
// It uses its clock, unless PLAYOUTS is set. bot.toml describes that and its other parameters.

import {
  Bot,
  type Card,
  CardSymbol,
  type Character,
  characterOf,
  type Move,
  Random,
  symbolOf,
  takes,
  type View,
} from "./kit/index.js";
import { ARTIFACTS, type Pile, ROUNDS, State, scoreOf } from "./kit/simulator/index.js";

/** The part of the clock that is left unused. */
const SPARE = 0.2;
/** By how many of its kind a treasure holds beyond whole sets. */
const ARTIFACT_WORTH = [1.5, 2, 4];
const ARTIFACT_PROMISE = [0, 0.5, 1.3];
// Parameters of bot.toml. A unit test gets the fallbacks.
const MAP_WEIGHT = Number(process.env.MAPS ?? 0.6);
const ARTIFACT_WEIGHT = Number(process.env.ARTIFACTS ?? 1);

/** Each game gets an object of its own. */
export class Strategy extends Bot {
  /** For each decision, or 0 to use the clock. */
  playouts = playoutsWanted();

  override choose(view: View, moves: Move[]): Move {
    const spare = SPARE * this.timeLeftMs;
    const totals = moves.map(() => 0);
    const state = new State(view.players.length);
    let worlds = 0;
    do {
      // Every move gets the same world and the same dice, so that luck cancels out.
      const world = this.sample(view, moves);
      const seed = this.random.below(2 ** 30);
      for (let i = 0; i < moves.length; i++) {
        totals[i] += leadAfter(moves[i], state.copyFrom(world), new Random(seed));
      }
      worlds++;
    } while (this.playouts ? worlds * moves.length < this.playouts : this.timeLeftMs > spare);

    const best = Math.max(...totals);
    this.note(`${worlds} worlds: a lead of ${(best / worlds).toFixed(1)}`);
    return moves[totals.indexOf(best)];
  }
}

function playoutsWanted(): number {
  const text = process.env.PLAYOUTS ?? "";
  if (!/^\d*$/.test(text)) throw new Error(`PLAYOUTS must be a whole number, not "${text}"`);
  return Number(text);
}

/** Plays the round out: how far is the mover then ahead of the others' mean? */
function leadAfter(move: Move, state: State, dice: Random): number {
  const { seat: me, round, seatCount } = state;
  state.apply(move, dice);
  state.playOut(round, dice, policy);
  let lead = 0;
  for (let seat = 0; seat < seatCount; seat++) {
    const value = promise(state.treasures[seat], round);
    lead += seat === me ? value : -value / (seatCount - 1);
  }
  return lead;
}

/** How much the seat in turn likes a move. Everyone makes the one that they like most. */
function policy(state: State, move: Move): number {
  const row = state.expeditions[state.seat];
  const treasure = state.treasures[state.seat];
  switch (move.kind) {
    case "playCard":
      return worth(move.card, treasure);
    case "swapHands":
      return state.hands[move.targetSeat].length;
    case "takeBack":
      return -worth(row[move.position], treasure);
    case "swapCards": {
      const theirs = state.expeditions[move.targetSeat][move.targetPosition];
      return worth(theirs, treasure) - worth(row[move.position], treasure);
    }
    case "buryCard":
    case "giveCard":
    case "returnCard":
      return holds(row, characterOf(move.card)) ? 0 : -worth(move.card, treasure);
    case "intimidate":
      return holds(row, move.character) ? 1 : 0;
    case "faceThreat": {
      let loss = 0;
      for (let index = 0; index < row.length; index++) {
        if (takes(move.threat, row, index, move.position)) loss += worth(row[index], treasure);
      }
      return -loss;
    }
  }
}

function holds(row: Card[], character: Character): boolean {
  return row.some((card) => characterOf(card) === character);
}

/** About how many points a card adds to a treasure. */
function worth(card: Card, treasure: Pile): number {
  const symbol = symbolOf(card);
  if (symbol <= CardSymbol.THREE_GEMS) return symbol; // It is the number of gems.
  if (symbol === CardSymbol.MAP) return 2 + treasure.countCharacter(characterOf(card));
  return ARTIFACT_WORTH[treasure.countSymbol(symbol) % 3];
}

/** A treasure's score after this round, and a guess at what its maps and odd artifacts will add. */
function promise(treasure: Pile, round: number): number {
  let later = MAP_WEIGHT * treasure.countSymbol(CardSymbol.MAP);
  for (const artifact of ARTIFACTS) {
    later += ARTIFACT_WEIGHT * ARTIFACT_PROMISE[treasure.countSymbol(artifact) % 3];
  }
  return scoreOf(treasure) + (ROUNDS - round) * later;
}
