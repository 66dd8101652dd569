// The legal moves of each kind of choice. They are the kit's own moves, each made once and shared,
// so that a playout makes none.

import { type Card, Character, type Move, Side, Threat } from "../types.js";
import { memberAt, sizeOf } from "./bits.js";
import type { Chance } from "./chance.js";
import type { Pile } from "./pile.js";
import type { State } from "./state.js";

const { LEFT, RIGHT } = Side;
const { ROPE_BRIDGE } = Threat;

/** Tables are indexed by the numbers of cards, seats and positions, which stay below these. */
const [CARDS, SEATS, POSITIONS] = [79, 5, 63];

function table<T extends number, V>(size: number, make: (index: T) => V): V[] {
  const entries = [];
  for (let index = 0; index < size; index++) entries.push(make(index as T));
  return entries;
}

function moveTable<T extends number>(size: number, make: (index: T) => Move): Move[] {
  return table(size, (index: T) => Object.freeze(make(index)));
}

const PLAYS = table(3, (side: Side) =>
  moveTable(CARDS, (card: Card) => ({ kind: "playCard", card, side })),
);
const HAND_SWAPS = moveTable(SEATS, (targetSeat) => ({ kind: "swapHands", targetSeat }));
const TAKE_BACKS = moveTable(POSITIONS, (position) => ({ kind: "takeBack", position }));
const BURIALS = moveTable(CARDS, (card: Card) => ({ kind: "buryCard", card }));
const GIFTS = table(SEATS, (targetSeat) =>
  moveTable(CARDS, (card: Card) => ({ kind: "giveCard", targetSeat, card })),
);
const RETURNS = moveTable(CARDS, (card: Card) => ({ kind: "returnCard", card }));
const INTIMIDATIONS = moveTable(8, (character: Character) => ({ kind: "intimidate", character }));
const FACINGS = moveTable(13, (threat: Threat) => ({ kind: "faceThreat", threat, position: 0 }));
const BRIDGES = moveTable(POSITIONS, (position) => ({
  kind: "faceThreat",
  threat: ROPE_BRIDGE,
  position,
}));
BRIDGES[0] = FACINGS[ROPE_BRIDGE];
const CARD_SWAPS: Move[][][] = [];

/** By target seat and target position. There are many, so they are made when first needed. */
function cardSwaps(position: number): Move[][] {
  CARD_SWAPS[position] ??= makeCardSwaps(position);
  return CARD_SWAPS[position];
}

function makeCardSwaps(position: number): Move[][] {
  return table(SEATS, (targetSeat) =>
    moveTable(POSITIONS, (targetPosition) => ({
      kind: "swapCards",
      position,
      targetSeat,
      targetPosition,
    })),
  );
}

/** The shared move that equals this one, if there is such a move. */
export function shared(move: Move): Move | undefined {
  switch (move?.kind) {
    case "playCard":
      return PLAYS[move.side]?.[move.card];
    case "swapHands":
      return HAND_SWAPS[move.targetSeat];
    case "takeBack":
      return TAKE_BACKS[move.position];
    case "swapCards":
      if (!(move.position in TAKE_BACKS)) return undefined;
      return cardSwaps(move.position)[move.targetSeat]?.[move.targetPosition];
    case "buryCard":
      return BURIALS[move.card];
    case "giveCard":
      return GIFTS[move.targetSeat]?.[move.card];
    case "returnCard":
      return RETURNS[move.card];
    case "intimidate":
      return INTIMIDATIONS[move.character];
    case "faceThreat":
      if (move.threat === ROPE_BRIDGE) return BRIDGES[move.position];
      return move.position === 0 ? FACINGS[move.threat] : undefined;
  }
}

export function illegal(move: Move): Error {
  return new Error(`${JSON.stringify(move)} is not a legal move now`);
}

/**
 * Writes the legal moves over the start of `moves`, in the referee's order, and returns how many
 * there are. Thus one array serves a whole playout.
 */
export function listMoves(state: State, moves: Move[]): number {
  const hand = state.hands[state.seat];
  const row = state.expeditions[state.seat];
  let count = 0;
  switch (state.phase) {
    case "playCard": {
      const barred = state.barred;
      for (let card = hand.after(0, barred); card; card = hand.after(card, barred)) {
        if (row.length > 0) moves[count++] = PLAYS[LEFT][card];
        moves[count++] = PLAYS[RIGHT][card];
      }
      break;
    }
    case "swapHands":
      for (const seat of state.opponents) moves[count++] = HAND_SWAPS[seat];
      break;
    case "takeBack":
      for (let position = 0; position < row.length; position++) {
        if (position !== state.justPlayed) moves[count++] = TAKE_BACKS[position];
      }
      break;
    case "swapCards":
      for (let position = 0; position < row.length; position++) {
        if (position === state.justPlayed) continue;
        const swaps = cardSwaps(position);
        for (const seat of state.opponents) {
          for (let i = 0; i < state.expeditions[seat].length; i++) moves[count++] = swaps[seat][i];
        }
      }
      break;
    case "buryCard":
      for (let card = hand.after(0); card; card = hand.after(card)) {
        moves[count++] = BURIALS[card];
      }
      break;
    case "giveCard":
      for (const seat of state.opponents) {
        for (let card = hand.after(0); card; card = hand.after(card)) {
          moves[count++] = GIFTS[seat][card];
        }
      }
      break;
    case "returnCard": {
      const held = heldBefore(hand, state.gift);
      for (let card = held.after(0); card; card = held.after(card)) {
        moves[count++] = RETURNS[card];
      }
      break;
    }
    case "intimidate":
      for (let character = 1; character < Character.HUNTER; character++) {
        moves[count++] = INTIMIDATIONS[character];
      }
      break;
    case "faceThreat":
      for (const threat of state.threats) {
        moves[count++] = FACINGS[threat];
        if (threat !== ROPE_BRIDGE) continue;
        for (let position = 1; position < row.length - 1; position++)
          moves[count++] = BRIDGES[position];
      }
      break;
  }
  return count;
}

/** Each legal move is as likely. It is drawn field by field, which is quicker than listing them. */
export function randomMove(state: State, chance: Chance): Move {
  const hand = state.hands[state.seat];
  const rowLength = state.expeditions[state.seat].length;
  switch (state.phase) {
    case "playCard": {
      const side = rowLength > 0 ? LEFT + chance.below(2) : RIGHT;
      return PLAYS[side][hand.pickDistinct(chance, state.barred)];
    }
    case "faceThreat":
      return anyFacing(state.threatSet, rowLength, chance);
    case "swapHands":
      return HAND_SWAPS[anyOf(state.opponents, chance)];
    case "takeBack":
      return TAKE_BACKS[anyBut(state.justPlayed, rowLength, chance)];
    case "swapCards":
      return anyCardSwap(state, anyBut(state.justPlayed, rowLength, chance), chance);
    case "buryCard":
      return BURIALS[hand.pickDistinct(chance)];
    case "giveCard":
      return GIFTS[anyOf(state.opponents, chance)][hand.pickDistinct(chance)];
    case "returnCard":
      return RETURNS[heldBefore(hand, state.gift).pickDistinct(chance)];
    case "intimidate":
      return INTIMIDATIONS[1 + chance.below(Character.HUNTER - 1)];
    case "over":
      throw new Error("the game is over, so there is no move");
  }
}

function heldBefore(hand: Pile, gift: Card): Pile {
  const before = hand.copy();
  before.remove(gift);
  return before;
}

function anyFacing(threatSet: number, rowLength: number, chance: Chance): Move {
  // The lots past the open threats are for the Rope bridge's later positions.
  const open = sizeOf(threatSet);
  const later = threatSet & (1 << ROPE_BRIDGE) ? Math.max(0, rowLength - 2) : 0;
  const lot = chance.below(open + later);
  return lot < open ? FACINGS[memberAt(threatSet, lot)] : BRIDGES[1 + lot - open];
}

function anyCardSwap({ opponents, expeditions }: State, position: number, chance: Chance): Move {
  let targets = 0;
  for (let i = 0; i < opponents.length; i++) targets += expeditions[opponents[i]].length;
  let lot = chance.below(targets);
  let i = 0;
  while (lot >= expeditions[opponents[i]].length) lot -= expeditions[opponents[i++]].length;
  return cardSwaps(position)[opponents[i]][lot];
}

function anyBut(skipped: number, count: number, chance: Chance): number {
  const lot = chance.below(count - 1);
  return lot + Number(lot >= skipped);
}

function anyOf(seats: readonly number[], chance: Chance): number {
  return seats[chance.below(seats.length)];
}
