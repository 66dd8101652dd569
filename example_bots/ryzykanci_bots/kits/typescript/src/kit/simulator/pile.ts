// Cards in no order. A pile is a set of 56 bits: a byte for each character, and in it a bit for
// each symbol. JavaScript works on 32 bits at a time, so the set has a low half and a high one.

import type { Card, CardSymbol, Character } from "../types.js";
import { lowestOf, memberAt, sizeOf } from "./bits.js";
import type { Chance } from "./chance.js";

/** The card for each of the 56 bits. */
const CARD_AT = Array.from({ length: 56 }, (_, bit) => (11 + 10 * (bit >> 3) + (bit & 7)) as Card);

/** For each number below `count`, the set of the cards that belong to it. */
function cardSets(count: number, belongs: (card: Card, to: number) => boolean) {
  const [low, high] = [new Int32Array(count), new Int32Array(count)];
  for (let to = 0; to < count; to++) {
    for (let bit = 0; bit < CARD_AT.length; bit++) {
      if (belongs(CARD_AT[bit], to)) (bit < 32 ? low : high)[to] |= 1 << (bit % 32);
    }
  }
  return [low, high];
}

const [LOW, HIGH] = cardSets(79, (card, same) => card === same);
const [ABOVE_LOW, ABOVE_HIGH] = cardSets(79, (card, lower) => card > lower);
const [SYMBOL_LOW, SYMBOL_HIGH] = cardSets(9, (card, symbol) => card % 10 === symbol);
/** By a set of characters, as in bits.ts. */
const [CHARACTERS_LOW, CHARACTERS_HIGH] = [new Int32Array(256), new Int32Array(256)];
for (let set = 1; set < 256; set++) {
  const character = lowestOf(set);
  const [byte, rest] = [0xff << (8 * ((character - 1) % 4)), set & (set - 1)];
  CHARACTERS_LOW[set] = CHARACTERS_LOW[rest] | (character >= 1 && character <= 4 ? byte : 0);
  CHARACTERS_HIGH[set] = CHARACTERS_HIGH[rest] | (character > 4 ? byte : 0);
}

const NO_CARDS: readonly Card[] = [];

export function checkCards(cards: readonly Card[]): void {
  for (const card of cards) {
    if (!(LOW[card] | HIGH[card])) throw new Error(`${card} is not the number of a card`);
  }
}

/** A hand, a treasure or the discards. `[...pile]` and `pile.toArray()` list it, sorted. */
export class Pile {
  #low = 0;
  #high = 0;
  #length = 0;
  /** Each card's copies after the first. Piles share this list, so it is replaced, not changed. */
  #twins = NO_CARDS;

  static from(cards: readonly Card[]): Pile {
    checkCards(cards);
    const pile = new Pile();
    for (const card of cards) pile.add(card);
    return pile;
  }

  copy(): Pile {
    return new Pile().copyFrom(this);
  }

  copyFrom(other: Pile): this {
    this.#low = other.#low;
    this.#high = other.#high;
    this.#length = other.#length;
    this.#twins = other.#twins;
    return this;
  }

  get length(): number {
    return this.#length;
  }

  has(card: Card): boolean {
    return ((this.#low & LOW[card]) | (this.#high & HIGH[card])) !== 0;
  }

  count(card: Card): number {
    return this.#countIn(LOW[card], HIGH[card]);
  }

  countCharacter(character: Character): number {
    return this.#countIn(CHARACTERS_LOW[1 << character], CHARACTERS_HIGH[1 << character]);
  }

  countSymbol(symbol: CardSymbol): number {
    return this.#countIn(SYMBOL_LOW[symbol], SYMBOL_HIGH[symbol]);
  }

  add(card: Card): void {
    if (this.has(card)) this.#twins = [...this.#twins, card];
    this.#low |= LOW[card];
    this.#high |= HIGH[card];
    this.#length++;
  }

  remove(card: Card): void {
    if (this.#twins.length > 0 && this.#twins.includes(card)) {
      this.#twins = this.#twins.toSpliced(this.#twins.indexOf(card), 1);
    } else if (this.has(card)) {
      this.#low ^= LOW[card];
      this.#high ^= HIGH[card];
    } else {
      throw new Error(`the pile does not hold card ${card}`);
    }
    this.#length--;
  }

  clear(): void {
    this.#low = 0;
    this.#high = 0;
    this.#length = 0;
    this.#twins = NO_CARDS;
  }

  /** Moves all the cards to another pile. */
  emptyInto(other: Pile): void {
    if (this.#twins.length > 0 || (this.#low & other.#low) | (this.#high & other.#high)) {
      for (const card of this.toArray()) other.add(card);
    } else {
      other.#low |= this.#low;
      other.#high |= this.#high;
      other.#length += this.#length;
    }
    this.clear();
  }

  /** Whether it holds a card that is not of the `barred` characters, a set as in bits.ts. */
  hasAny(barred = 0): boolean {
    return ((this.#low & ~CHARACTERS_LOW[barred]) | (this.#high & ~CHARACTERS_HIGH[barred])) !== 0;
  }

  /** One such card, which must exist. Twins count once, and each different card is as likely. */
  pickDistinct(chance: Chance, barred = 0): Card {
    const low = this.#low & ~CHARACTERS_LOW[barred];
    const high = this.#high & ~CHARACTERS_HIGH[barred];
    const lowCount = sizeOf(low);
    const index = chance.below(lowCount + sizeOf(high));
    // Masks choose the half, because a branch here would be mispredicted half of the time.
    const inLow = (index - lowCount) >> 31;
    const bit = memberAt((low & inLow) | (high & ~inLow), index - (lowCount & ~inLow));
    return CARD_AT[(32 & ~inLow) + bit];
  }

  /** The lowest such card above `card`, or 0 if there is none. A walk through them begins at 0. */
  after(card: Card, barred = 0): Card {
    const low = this.#low & ~CHARACTERS_LOW[barred] & ABOVE_LOW[card];
    if (low !== 0) return CARD_AT[lowestOf(low)];
    const high = this.#high & ~CHARACTERS_HIGH[barred] & ABOVE_HIGH[card];
    return high !== 0 ? CARD_AT[32 + lowestOf(high)] : 0;
  }

  toArray(): Card[] {
    const cards: Card[] = [];
    for (let set = this.#low; set !== 0; set &= set - 1) cards.push(CARD_AT[lowestOf(set)]);
    for (let set = this.#high; set !== 0; set &= set - 1) cards.push(CARD_AT[32 + lowestOf(set)]);
    for (const twin of this.#twins) cards.splice(cards.indexOf(twin), 0, twin);
    return cards;
  }

  [Symbol.iterator](): Iterator<Card> {
    return this.toArray().values();
  }

  /** For `console.log`. */
  [Symbol.for("nodejs.util.inspect.custom")](): Card[] {
    return this.toArray();
  }

  #countIn(low: number, high: number): number {
    let count = sizeOf(this.#low & low) + sizeOf(this.#high & high);
    for (let i = 0; i < this.#twins.length; i++) {
      const twin = this.#twins[i];
      if ((LOW[twin] & low) | (HIGH[twin] & high)) count++;
    }
    return count;
  }
}
