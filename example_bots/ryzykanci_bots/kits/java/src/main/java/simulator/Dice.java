package simulator;

import java.util.random.RandomGenerator;

/**
 * A generator, SplitMix64, that is quicker in playouts than the JDK's. The simulator takes any.
 * Equal seeds give equal luck.
 */
public final class Dice implements RandomGenerator {
  private long state;

  public Dice(long seed) {
    state = seed;
  }

  @Override
  public long nextLong() {
    state += 0x9E3779B97F4A7C15L;
    long bits = (state ^ state >>> 30) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
    return bits ^ bits >>> 31;
  }

  /** Needs no division. Each number's chance is right to within 1 in 2^32. */
  @Override
  public int nextInt(int bound) {
    Checks.require(bound > 0, "the bound must be positive");
    return (int) ((nextLong() >>> 32) * bound >>> 32);
  }
}
