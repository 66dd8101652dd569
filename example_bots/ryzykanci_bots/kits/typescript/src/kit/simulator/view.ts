// The way back from what one player sees to a whole game.

import { Card, Character, type Move, type Threat, type View } from "../types.js";
import { setOf, sizeOf } from "./bits.js";
import { type Chance, shuffle } from "./chance.js";
import { Deck } from "./deck.js";
import { illegal, shared } from "./moves.js";
import { Pile } from "./pile.js";
import { ALL_THREATS, barredCharacters, drawThreats, ROUNDS, State } from "./state.js";

/** A whole table that agrees with this view alone, in a game with these `cards`. */
export function fillIn(view: View, cards: Pile, chance: Chance): State {
  const { seat, players } = view;
  const state = new State(players.length);
  if (!(seat in players)) throw new Error(`there is no seat ${seat} at this table`);
  if (!Object.values(Character).includes(view.intimidated)) {
    throw new Error(`${view.intimidated} is not the number of a character`);
  }
  state.seat = seat;
  state.turnSeat = view.turnSeat;
  state.round = view.round;
  state.intimidated = view.intimidated;
  state.threatSet = threatSetOf(view.threats);
  state.discardedThreatSet = threatSetOf(view.discardedThreats);
  state.discards = Pile.from(view.discards);

  const rest = cards.copy();
  const rows = players.flatMap((player) => player.expedition);
  for (const card of [...view.hand, ...view.treasure, ...view.discards, ...rows]) {
    if (!rest.has(card)) throw new Error(`this view holds card ${card} more often than the deck`);
    rest.remove(card);
  }
  const unseen = shuffle(rest.toArray(), chance);
  const deal = (size: number) => {
    if (!Number.isInteger(size) || size < 0) throw new Error(`no pile has ${size} cards`);
    if (size > unseen.length) throw new Error("this view holds more cards than the deck has");
    return unseen.splice(0, size);
  };
  for (const [other, player] of players.entries()) {
    state.hands[other] = Pile.from(other === seat ? view.hand : deal(player.handSize));
    state.treasures[other] = Pile.from(other === seat ? view.treasure : deal(player.treasureSize));
    state.expeditions[other] = [...player.expedition];
    if (player.active) state.activeSet |= 1 << other;
    else if (player.expedition.length > 0) throw new Error(`seat ${other} is out, yet has a row`);
  }
  state.deck = new Deck(deal(view.deckSize));

  const closed = ALL_THREATS & ~state.threatSet & ~state.discardedThreatSet;
  const faced = Math.min(players.length - state.active.length, sizeOf(closed));
  state.facedThreatSet = drawThreats(closed, faced, chance);
  return state;
}

export function threatSetOf(threats: readonly Threat[]): number {
  for (const threat of threats) {
    if (!(threat >= 1 && threat <= 12)) throw new Error(`${threat} is not the number of a threat`);
  }
  return setOf(threats);
}

/** The name of a field in which two views differ. */
export function difference(a: View, b: View): string | undefined {
  for (const name of ["seat", "round", "turnSeat", "deckSize", "intimidated"] as const) {
    if (a[name] !== b[name]) return name;
  }
  for (const name of ["hand", "treasure", "threats", "discardedThreats", "discards"] as const) {
    if (!areEqual(a[name], b[name])) return name;
  }
  const playersAgree =
    a.players.length === b.players.length &&
    a.players.every(({ expedition, handSize, treasureSize, active }, seat) => {
      const other = b.players[seat];
      const sizesAgree = handSize === other.handSize && treasureSize === other.treasureSize;
      return sizesAgree && active === other.active && areEqual(expedition, other.expedition);
    });
  return playersAgree ? undefined : "players";
}

export function areEqual(a: readonly number[], b: readonly number[]): boolean {
  return a.length === b.length && a.every((number, index) => number === b[index]);
}

/** Makes a table wait for the choice that offers these moves. */
export function resume(state: State, moves: readonly Move[]): void {
  if (moves.length === 0) throw new Error("a decision has at least one move");
  if (!state.active.includes(state.seat) || !state.active.includes(state.turnSeat)) {
    throw new Error("the seat in turn is not in the round");
  }
  if (!Number.isInteger(state.round) || state.round < 1 || state.round > ROUNDS) {
    throw new Error(`there is no round ${state.round}`);
  }
  if (state.threats.length < state.active.length) {
    throw new Error("there are fewer open threats than active players");
  }
  const offered = moves.map((move) => {
    const same = shared(move);
    if (!same) throw illegal(move);
    return same;
  });

  if ((offered[0].kind === "returnCard") !== (state.turnSeat !== state.seat)) {
    throw new Error("a seat chooses in another's turn when it answers a Collector, and only then");
  }

  // A view tells neither which card was just played nor which was given: they are not on offer.
  const hand = state.hands[state.seat];
  state.phase = offered[0].kind;
  checkHands(state);
  state.barred = barredCharacters(state);
  if (state.phase === "takeBack" || state.phase === "swapCards") {
    const offersLeftmost = offered.some((move) => "position" in move && move.position === 0);
    state.justPlayed = offersLeftmost ? state.expeditions[state.seat].length - 1 : 0;
  } else if (state.phase === "returnCard" && state.gift === Card.UNSPECIFIED) {
    const isOffered = (card: Card) => offered.some((move) => "card" in move && move.card === card);
    const cards = hand.toArray();
    const gift =
      cards.find((card) => !isOffered(card)) ?? cards.find((card) => hand.count(card) > 1);
    if (!gift)
      throw new Error("the card that the Collector gave is not in the hand, or is on offer");
    state.gift = gift;
  }
  const legal = state.legalMoves();
  const stray = offered.find((move) => !legal.includes(move));
  if (stray) throw illegal(stray);
}

/** A seat faces a threat as soon as its hand is empty. Only a deal of no cards empties them all. */
function checkHands({ hands, active, seat: chooser, turnSeat, phase }: State): void {
  const isPlaying = (seat: number) =>
    active.includes(seat) && (seat !== chooser || phase !== "faceThreat");
  const someHold = hands.some((hand) => hand.length > 0);
  for (let seat = 0; seat < hands.length; seat++) {
    if (phase === "returnCard" && seat === turnSeat) continue; // It may have given its last card.
    if (someHold && isPlaying(seat) !== hands[seat].length > 0) {
      throw new Error(
        `seat ${seat} cannot have a hand size of ${hands[seat].length} at this choice`,
      );
    }
  }
}
