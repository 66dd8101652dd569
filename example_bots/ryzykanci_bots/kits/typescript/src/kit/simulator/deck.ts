import { type Card, CardSymbol } from "../types.js";
import { Pile } from "./pile.js";
import { copyRow, takeFromRow } from "./row.js";

const CHARACTERS = [1, 2, 3, 4, 5, 6, 7] as const;

/** Every symbol once, and a second map, for each character. */
export const STANDARD_DECK: readonly Card[] = CHARACTERS.flatMap((character) =>
  [1, 2, 3, 4, 5, 6, 7, 8, CardSymbol.MAP].map((symbol) => (10 * character + symbol) as Card),
);

/** The cards of a game as a pile, if they are fit for one. */
export function checkedDeck(cards: readonly Card[]): Pile {
  const pile = Pile.from(cards);
  if (CHARACTERS.some((character) => pile.countCharacter(character) !== 9)) {
    throw new Error("a deck has 9 cards of each character");
  }
  return pile;
}

/** Cards are drawn from the top and put under the bottom. `[...deck]` lists them, top first. */
export class Deck {
  /** Decks share this list, so it is replaced, not changed. */
  #cards: readonly Card[];
  #top = 0;
  /** The single cards that were put under the list. */
  #buried: Card[] = [];

  constructor(topFirst: readonly Card[] = []) {
    this.#cards = topFirst;
  }

  copyFrom(other: Deck): void {
    this.#cards = other.#cards;
    this.#top = other.#top;
    copyRow(other.#buried, this.#buried);
  }

  get length(): number {
    return this.#cards.length + this.#buried.length - this.#top;
  }

  draw(): Card {
    if (this.#top < this.#cards.length) return this.#cards[this.#top++];
    if (this.#buried.length === 0) throw new Error("the deck is empty");
    return takeFromRow(this.#buried, 0);
  }

  putUnder(card: Card): void {
    this.#buried.push(card);
  }

  toArray(): Card[] {
    return this.#cards.slice(this.#top).concat(this.#buried);
  }

  [Symbol.iterator](): Iterator<Card> {
    return this.toArray().values();
  }

  /** For `console.log`. */
  [Symbol.for("nodejs.util.inspect.custom")](): Card[] {
    return this.toArray();
  }
}
