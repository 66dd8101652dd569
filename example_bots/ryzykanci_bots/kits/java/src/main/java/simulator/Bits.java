package simulator;

/** Sets of small numbers, with a bit for each: cards, seats, threats or positions. */
final class Bits {
  private Bits() {}

  /** The numbers from 0 to {@code count - 1}. */
  static int first(int count) {
    return (1 << count) - 1;
  }

  static boolean has(long set, int number) {
    return (set & 1L << number) != 0;
  }

  static int lowest(long set) {
    return Long.numberOfTrailingZeros(set);
  }

  /** The member that has {@code n} lower ones. */
  static int nth(long set, int n) {
    // A loop of a random length costs more in mispredicted branches than five fixed steps.
    long rest = set;
    for (int step = 0; step < 5; step++) {
      rest &= rest - (step - n >>> 31); // Drops the lowest if step < n.
    }
    for (int step = 5; step < n; step++) {
      rest &= rest - 1;
    }
    return lowest(rest);
  }
}
