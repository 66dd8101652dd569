// Where the cards of the hands and the deck can be, for somebody who has not seen them all.
//
// Whenever cards are mixed out of sight (a shuffle, or a hidden card leaving a hand), they go into
// a *bag*, and each is replaced by a *share*: one of that bag's things, we do not know which. Bags
// may hold shares of earlier bags. A card that shows itself is traced back through them and taken
// out. If it can have come by several ways, each way is a layout of its own, weighted by how likely
// it is.

import { Card } from "../types.js";
import { type Chance, weighted } from "./chance.js";
import { Deck } from "./deck.js";
import { checkCards } from "./pile.js";
import type { State } from "./state.js";

/** Cards, and shares: `SHARE` plus the number of a bag. Layouts share these lists. */
type Things = readonly number[];
const SHARE = 100;

/** One way for the hidden cards to lie. Hands and bags are sorted, and the deck is top first. */
interface Layout {
  hands: Things[];
  deck: Things;
  bags: readonly Things[];
  weight: number;
}

/** Keeps the `limit` likeliest layouts. The cards outside the bags are the same in all of them. */
export class Unseen {
  /** False once a layout has been dropped for the limit. */
  complete = true;
  #layouts: Layout[];

  constructor(
    seatCount: number,
    readonly limit: number,
  ) {
    const hands = Array.from({ length: seatCount }, () => []);
    this.#layouts = [{ hands, deck: [], bags: [], weight: 1 }];
  }

  knownHand(seat: number): Card[] {
    return this.#layouts[0].hands[seat].map(face);
  }

  knownDeck(): Card[] {
    return this.#layouts[0].deck.map(face);
  }

  /** Fills a table's empty hands and its deck, with a card drawn for each share. */
  sample(state: State, chance: Chance): void {
    const layout = weighted(this.#layouts, chance);
    const bags: Card[][] = [];
    const drawn = (thing: number): Card => {
      if (thing < SHARE) return thing as Card;
      const bag = bags[thing - SHARE];
      const index = chance.below(bag.length);
      const card = bag[index];
      bag[index] = bag[bag.length - 1];
      bag.pop();
      return card;
    };
    for (const bag of layout.bags) bags.push(bag.map(drawn));
    for (let seat = 0; seat < state.seatCount; seat++) {
      for (const thing of layout.hands[seat]) state.hands[seat].add(drawn(thing));
    }
    state.deck = new Deck(layout.deck.map(drawn));
  }

  shuffleUnder(sorted: readonly Card[]): void {
    for (const layout of this.#layouts) layout.deck = layout.deck.concat(intoBag(layout, sorted));
  }

  /** The top card goes into a hand. It is `Card.UNSPECIFIED` if it was not seen. */
  draw(seat: number, card: Card): void {
    if (this.#layouts[0].deck.length === 0) throw new Error("a card came from an empty deck");
    if (card !== Card.UNSPECIFIED) this.#reveal(card, (layout) => layout.deck.slice(0, 1));
    for (const layout of this.#layouts) {
      layout.hands[seat] = plus(layout.hands[seat], card || layout.deck[0]);
      layout.deck = layout.deck.slice(1);
    }
  }

  add(seat: number, card: Card): void {
    for (const { hands } of this.#layouts) hands[seat] = plus(hands[seat], card);
  }

  /** This card comes out of the hand, face up. */
  remove(seat: number, card: Card): void {
    this.#reveal(card, (layout) => layout.hands[seat], seat);
  }

  /** The whole hand is seen, and stays. */
  show(seat: number, cards: readonly Card[]): void {
    for (const card of cards) this.remove(seat, card);
    for (const card of cards) this.add(seat, card);
  }

  /** A card goes from a hand under the deck. It is `Card.UNSPECIFIED` if it was not seen. */
  bury(seat: number, card: Card): void {
    if (card === Card.UNSPECIFIED) this.mix(seat);
    else this.remove(seat, card);
    for (const layout of this.#layouts) {
      layout.deck = [...layout.deck, card || takeFirst(layout, seat)];
    }
  }

  swapHands(one: number, other: number): void {
    for (const { hands } of this.#layouts) [hands[one], hands[other]] = [hands[other], hands[one]];
  }

  /** Each gives the other a hidden card that it held before. */
  trade(one: number, other: number): void {
    this.mix(one);
    this.mix(other);
    for (const layout of this.#layouts) {
      const [given, returned] = [takeFirst(layout, one), takeFirst(layout, other)];
      layout.hands[one] = plus(layout.hands[one], returned);
      layout.hands[other] = plus(layout.hands[other], given);
    }
  }

  /** Makes the things in a hand all alike, so that the first can stand for any. */
  mix(seat: number): void {
    if (this.#layouts[0].hands[seat].length === 0)
      throw new Error("a card came from an empty hand");
    for (const layout of this.#layouts) {
      // An empty bag keeps the bags numbered alike in all layouts.
      if (isOneShare(layout.hands[seat])) intoBag(layout, []);
      else layout.hands[seat] = intoBag(layout, layout.hands[seat]);
    }
  }

  /** A bag that holds only shares of one other bag says nothing, so its shares become those. */
  tidy(): void {
    for (const layout of this.#layouts) {
      const same: number[] = [];
      const renamed = (thing: number) => (thing < SHARE ? thing : same[thing - SHARE]);
      const tidied = (things: Things) =>
        things.every((thing) => renamed(thing) === thing)
          ? things
          : things.map(renamed).sort((a, b) => a - b);
      layout.bags = layout.bags.map((old, number) => {
        const bag = tidied(old);
        same.push(isOneShare(bag) ? bag[0] : SHARE + number);
        return isOneShare(bag) ? [] : bag;
      });
      layout.hands = layout.hands.map(tidied);
      layout.deck = layout.deck.map(renamed);
    }
    this.#keep(this.#layouts);
  }

  /** One of some things is this card. It leaves the bags, and the hand of `seat`, if given. */
  #reveal(card: Card, among: (layout: Layout) => Things, seat?: number): void {
    checkCards([card]);
    const found: Layout[] = [];
    for (const old of this.#layouts) {
      for (const { rest, bags, chance } of waysOut(card, among(old), old.bags)) {
        const hands = seat === undefined ? old.hands.slice() : old.hands.with(seat, rest);
        found.push({ hands, deck: old.deck, bags, weight: old.weight * chance });
      }
    }
    if (found.length === 0) throw new Error(`card ${card} turned up where it cannot have been`);
    this.#keep(found);
  }

  /** Merges equal layouts, and applies the limit. */
  #keep(layouts: Layout[]): void {
    const merged = new Map<string, Layout>();
    for (const layout of layouts) {
      const key = layouts.length > 1 ? keyOf(layout) : "";
      const equal = merged.get(key);
      if (equal) equal.weight += layout.weight;
      else merged.set(key, layout);
    }
    this.#layouts = [...merged.values()];
    if (merged.size > this.limit) {
      this.#layouts = this.#layouts.sort((a, b) => b.weight - a.weight).slice(0, this.limit);
      this.complete = false;
    }
  }
}

interface Way {
  rest: Things;
  bags: readonly Things[];
  chance: number;
}

/** Each way for one of the sorted things to be this card: the rest, the bags, and the chance. */
function waysOut(card: Card, things: Things, bags: readonly Things[]): Way[] {
  const minus = (thing: number) => things.toSpliced(things.indexOf(thing), 1);
  const part = (thing: number) =>
    (things.lastIndexOf(thing) - things.indexOf(thing) + 1) / things.length;
  // If it was really its twin, the same cards are left.
  if (things.includes(card)) return [{ rest: minus(card), bags, chance: part(card) }];

  const ways: Way[] = [];
  things.forEach((share, index) => {
    if (share < SHARE || (index > 0 && share === things[index - 1])) return;
    for (const inner of waysOut(card, bags[share - SHARE], bags)) {
      ways.push({
        rest: minus(share),
        bags: inner.bags.with(share - SHARE, inner.rest),
        chance: inner.chance * part(share),
      });
    }
  });
  return ways;
}

/** Puts these things into a new bag, and returns as many shares of it. */
function intoBag(layout: Layout, things: Things): Things {
  const share = SHARE + layout.bags.length;
  layout.bags = [...layout.bags, things];
  return things.map(() => share);
}

function takeFirst({ hands }: Layout, seat: number): number {
  const first = hands[seat][0];
  hands[seat] = hands[seat].slice(1);
  return first;
}

function plus(sorted: Things, thing: number): Things {
  return sorted.toSpliced(sorted.findLastIndex((other) => other <= thing) + 1, 0, thing);
}

/** Whether these sorted things are all shares of one bag. */
function isOneShare(sorted: Things): boolean {
  return sorted.length > 0 && sorted[0] >= SHARE && sorted[0] === sorted[sorted.length - 1];
}

function face(thing: number): Card {
  return thing < SHARE ? (thing as Card) : Card.UNSPECIFIED;
}

/** Equal layouts have equal keys. */
function keyOf({ hands, deck, bags }: Layout): string {
  const codes: number[] = [];
  for (const things of [...hands, deck, ...bags]) {
    for (const thing of things) codes.push(thing);
    codes.push(0);
  }
  return String.fromCharCode(...codes);
}
