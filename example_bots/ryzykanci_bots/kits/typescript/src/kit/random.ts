/** A seeded generator. `Math.random` takes no seed, so a bot that uses it cannot repeat a game. */
export class Random {
  #state = 0;

  constructor(seed: number) {
    this.#state = seed | 0;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return (this.#bits() >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 to `count - 1`. */
  below(count: number): number {
    // Playouts ask for small numbers, and whole-number arithmetic is much quicker.
    if (count < 64) return Math.imul(this.#bits() >>> 6, count) >>> 26;
    return Math.floor(this.next() * count);
  }

  choice<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError("there is nothing to choose from");
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }

  /** A Weyl sequence, mixed by MurmurHash3's finalizer. */
  #bits(): number {
    let bits = (this.#state - 0x61c88647) | 0; // Adds 0x9e3779b9, within 32 bits.
    this.#state = bits;
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return bits ^ (bits >>> 16);
  }
}
