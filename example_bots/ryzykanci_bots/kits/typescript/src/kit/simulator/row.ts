// An expedition is a plain array. On arrays this short, these loops beat `unshift`, `splice` and
// setting `length`, and they keep the array's storage for the next playout.

import { type Card, Side } from "../types.js";

/** Returns the card's position. */
export function addToRow(row: Card[], card: Card, side: Side): number {
  const last = row.push(card) - 1;
  const shift = Side.RIGHT - side; // 1 for the left, and 0 for the right.
  for (let i = last; i > 0; i--) row[i] = row[i - shift];
  const position = last * (1 - shift);
  row[position] = card;
  return position;
}

export function takeFromRow(row: Card[], position: number): Card {
  const card = row[position];
  for (let i = position + 1; i < row.length; i++) row[i - 1] = row[i];
  row.pop();
  return card;
}

export function swapInRows(mine: Card[], here: number, theirs: Card[], there: number): void {
  const card = mine[here];
  mine[here] = theirs[there];
  theirs[there] = card;
}

export function clearRow(row: Card[]): void {
  while (row.length > 0) row.pop();
}

export function copyRow(from: readonly Card[], to: Card[]): void {
  while (to.length > from.length) to.pop();
  for (let i = 0; i < from.length; i++) to[i] = from[i];
}
