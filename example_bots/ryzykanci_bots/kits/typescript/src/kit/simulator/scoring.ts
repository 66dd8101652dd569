// Points, places and the winner.

import { type Card, CardSymbol, type Character, type GameResult } from "../types.js";
import type { Pile } from "./pile.js";

const { ONE_GEM, TWO_GEMS, THREE_GEMS, ANKH, CHALICE, RING, STATUETTE, MAP } = CardSymbol;
export const ARTIFACTS: readonly CardSymbol[] = [ANKH, CHALICE, RING, STATUETTE];
const SET_SIZE = 3;
const SET_BONUS = 4;

/** What a pile is worth at the end of the game. */
export function scoreOf(pile: Pile): number {
  return gemPoints(pile) + artifactPoints(pile) + mapPoints(pile);
}

function gemPoints(pile: Pile): number {
  return (
    pile.countSymbol(ONE_GEM) + 2 * pile.countSymbol(TWO_GEMS) + 3 * pile.countSymbol(THREE_GEMS)
  );
}

function artifactPoints(pile: Pile): number {
  let points = 0;
  for (const artifact of ARTIFACTS) {
    const count = pile.countSymbol(artifact);
    points += count + Math.floor(count / SET_SIZE) * SET_BONUS;
  }
  return points;
}

function mapPoints(pile: Pile): number {
  let points = 0;
  for (let character = 1; character <= 7; character++) {
    const map = (10 * character + MAP) as Card;
    if (pile.has(map)) points += pile.count(map) * pile.countCharacter(character as Character);
  }
  return points;
}

/** Scores the seats' treasures, and places them. There is no `winner` if everyone is out. */
export function rank(treasures: readonly Pile[], forfeited: readonly number[] = []): GameResult {
  const seats = treasures.map((pile, seat) => ({
    place: 0,
    score: scoreOf(pile),
    gemPoints: gemPoints(pile),
    artifactPoints: artifactPoints(pile),
    mapPoints: mapPoints(pile),
    treasureSize: pile.length,
    disqualified: false,
    forfeited: forfeited.includes(seat),
  }));
  type Seat = (typeof seats)[number];
  const byTies = (a: Seat, b: Seat) => a.treasureSize - b.treasureSize || a.gemPoints - b.gemPoints;
  const bestFirst = (a: Seat, b: Seat) => b.score - a.score || byTies(a, b);
  const lowestFirst = (a: Seat, b: Seat) => a.score - b.score || byTies(a, b);

  let left = seats.filter((seat) => !seat.forfeited).sort(bestFirst);
  while (left.length > 1 && bestFirst(left[0], left[1]) === 0) {
    // Level leaders are out, and now the lowest score leads.
    for (const seat of left) seat.disqualified = bestFirst(seat, left[0]) === 0;
    left = left.filter((seat) => !seat.disqualified).sort(lowestFirst);
  }
  const winner = left.at(0);

  const tier = (seat: Seat) =>
    seat === winner ? 0 : seat.forfeited ? 3 : seat.disqualified ? 2 : 1;
  const isAhead = (a: Seat, b: Seat) =>
    tier(a) === 1 && tier(b) === 1 ? bestFirst(a, b) < 0 : tier(a) < tier(b);
  for (const seat of seats) seat.place = 1 + seats.filter((other) => isAhead(other, seat)).length;
  return winner ? { seats, winner: seats.indexOf(winner) } : { seats };
}
