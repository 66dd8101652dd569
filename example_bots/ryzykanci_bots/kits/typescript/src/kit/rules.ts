import { Pile } from "./simulator/pile.js";
import { scoreOf } from "./simulator/scoring.js";
import { Card, CardSymbol, Character, Threat } from "./types.js";

export function characterOf(card: Card): Character {
  return ((card / 10) | 0) as Character;
}

export function symbolOf(card: Card): CardSymbol {
  return (card % 10) as CardSymbol;
}

/** What a pile is worth. A card that you may not see counts for nothing. */
export function score(pile: readonly Card[]): number {
  return scoreOf(Pile.from(pile.filter((card) => card !== Card.UNSPECIFIED)));
}

/**
 * Every equally likely loss from a row, left to right: each pair for a Sandstorm, and otherwise
 * just one. `position` is the left one of a Rope bridge's two.
 */
export function outcomes(threat: Threat, row: readonly Card[], position = 0): Card[][] {
  if (threat === Threat.SANDSTORM && row.length > 2) {
    return row.flatMap((left, i) => row.slice(i + 1).map((right) => [left, right]));
  }
  if (
    threat === Threat.ROPE_BRIDGE &&
    row.length > 1 &&
    !(position in row && position + 1 in row)
  ) {
    throw new RangeError(`this row has no two neighbours at position ${position}`);
  }
  return [row.filter((_, index) => takes(threat, row, index, position))];
}

/**
 * Whether a threat takes the card at `index` of a row. `position` is as for `outcomes`.
 * A Sandstorm's two are drawn at random, so the first two stand in for them here.
 */
export function takes(threat: Threat, row: readonly Card[], index: number, position = 0): boolean {
  switch (threat) {
    case Threat.TRAP:
      return row.length > 1 && (index === 0 || index === row.length - 1);
    case Threat.SANDSTORM:
      return row.length > 1 && index < 2;
    case Threat.ROPE_BRIDGE:
      return row.length > 1 && (index === position || index === position + 1);
    default: {
      const prey = PREY[threat];
      if (!prey) throw new RangeError(`${threat} is not a threat`);
      return prey[row[index]] === 1;
    }
  }
}

/** A pile less one copy of each of `cards`. */
export function without(pile: readonly Card[], cards: readonly Card[]): Card[] {
  const rest = [...pile];
  for (const card of cards) {
    const index = rest.indexOf(card);
    if (index >= 0) rest.splice(index, 1);
  }
  return rest;
}

/** By threat, and then by card: 1 if it takes that card wherever it lies. */
const PREY: Partial<Record<Threat, Uint8Array>> = {
  [Threat.SWAMP]: shows(CardSymbol.CHALICE, CardSymbol.STATUETTE),
  [Threat.SPIDER_NEST]: shows(CardSymbol.RING, CardSymbol.STATUETTE),
  [Threat.COLLAPSING_TEMPLE]: shows(CardSymbol.CHALICE, CardSymbol.ANKH),
  [Threat.VOLCANO]: shows(CardSymbol.RING, CardSymbol.ANKH),
  [Threat.JAGUAR]: shows(CardSymbol.MAP),
  [Threat.CRASH_LANDING]: shows(CardSymbol.ONE_GEM, CardSymbol.TWO_GEMS),
  [Threat.NATIVE]: shows(CardSymbol.ONE_GEM, CardSymbol.THREE_GEMS),
  [Threat.AVALANCHE]: isOneOf(Character.ADVENTURER, Character.COLLECTOR, Character.HUNTER),
  [Threat.STORM]: isOneOf(Character.GUIDE, Character.AERONAUT, Character.PROFESSOR),
};

function shows(...symbols: CardSymbol[]) {
  return byCard((card) => symbols.includes(symbolOf(card)));
}

function isOneOf(...characters: Character[]) {
  return byCard((card) => characters.includes(characterOf(card)));
}

function byCard(isPrey: (card: Card) => boolean): Uint8Array {
  return new Uint8Array(Card.HUNTER_MAP + 1).map((_, card) => Number(isPrey(card as Card)));
}
