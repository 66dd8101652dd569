import { type Card, CardSymbol, Character, Threat } from "./types.js";

export function characterOf(card: Card): Character {
  return Math.floor(card / 10) as Character;
}

export function symbolOf(card: Card): CardSymbol {
  return (card % 10) as CardSymbol;
}

/** What a pile is worth. A card that you may not see counts for nothing. */
export function score(pile: readonly Card[]): number {
  const artifacts: number[] = [];
  let points = 0;
  for (const card of pile) {
    const symbol = symbolOf(card);
    if (symbol <= CardSymbol.THREE_GEMS) {
      points += symbol;
    } else if (symbol === CardSymbol.MAP) {
      points += pile.filter((other) => characterOf(other) === characterOf(card)).length;
    } else {
      artifacts[symbol] = (artifacts[symbol] ?? 0) + 1;
      const bonus = artifacts[symbol] % 3 === 0 ? 4 : 0;
      points += 1 + bonus;
    }
  }
  return points;
}

/**
 * Every equally likely loss from a row, left to right: each pair for a Sandstorm, and otherwise
 * just one. `position` is the left one of a Rope bridge's two.
 */
export function outcomes(threat: Threat, row: readonly Card[], position = 0): Card[][] {
  const prey = PREY.get(threat);
  if (prey) return [row.filter(prey)];
  if (row.length < 2) return [[]];
  switch (threat) {
    case Threat.TRAP:
      return [[row[0], row[row.length - 1]]];
    case Threat.SANDSTORM:
      return row.flatMap((left, i) => row.slice(i + 1).map((right) => [left, right]));
    case Threat.ROPE_BRIDGE:
      if (!(position in row && position + 1 in row)) {
        throw new RangeError(`this row has no two neighbours at position ${position}`);
      }
      return [[row[position], row[position + 1]]];
    default:
      throw new RangeError(`${threat} is not a threat`);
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

const PREY = new Map<Threat, (card: Card) => boolean>([
  [Threat.SWAMP, shows(CardSymbol.CHALICE, CardSymbol.STATUETTE)],
  [Threat.SPIDER_NEST, shows(CardSymbol.RING, CardSymbol.STATUETTE)],
  [Threat.COLLAPSING_TEMPLE, shows(CardSymbol.CHALICE, CardSymbol.ANKH)],
  [Threat.VOLCANO, shows(CardSymbol.RING, CardSymbol.ANKH)],
  [Threat.JAGUAR, shows(CardSymbol.MAP)],
  [Threat.CRASH_LANDING, shows(CardSymbol.ONE_GEM, CardSymbol.TWO_GEMS)],
  [Threat.NATIVE, shows(CardSymbol.ONE_GEM, CardSymbol.THREE_GEMS)],
  [Threat.AVALANCHE, isOneOf(Character.ADVENTURER, Character.COLLECTOR, Character.HUNTER)],
  [Threat.STORM, isOneOf(Character.GUIDE, Character.AERONAUT, Character.PROFESSOR)],
]);

function shows(...symbols: CardSymbol[]) {
  return (card: Card) => symbols.includes(symbolOf(card));
}

function isOneOf(...characters: Character[]) {
  return (card: Card) => characters.includes(characterOf(card));
}
