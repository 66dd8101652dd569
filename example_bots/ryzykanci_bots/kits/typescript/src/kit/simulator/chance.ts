/** Decides shuffles, the open threats and a Sandstorm's loss. A `Random` is the usual one. */
export interface Chance {
  /** A whole number from 0 to `count - 1`, each as likely. */
  below(count: number): number;
}

/** Fisher and Yates's shuffle, in place. It can stop once the first `count` places are settled. */
export function shuffle<T>(things: T[], chance: Chance, count = things.length - 1): T[] {
  for (let place = 0; place < count; place++) {
    const other = place + chance.below(things.length - place);
    const thing = things[other];
    things[other] = things[place];
    things[place] = thing;
  }
  return things;
}

/** One of the things, in proportion to their weights. */
export function weighted<T extends { weight: number }>(things: readonly T[], chance: Chance): T {
  const steps = 2 ** 30;
  let lot = (things.reduce((sum, { weight }) => sum + weight, 0) * chance.below(steps)) / steps;
  for (const thing of things) {
    lot -= thing.weight;
    if (lot < 0) return thing;
  }
  return things[0];
}
