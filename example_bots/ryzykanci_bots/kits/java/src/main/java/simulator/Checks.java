package simulator;

/** How the simulator refuses. */
final class Checks {
  private Checks() {}

  static void require(boolean condition, String why) {
    if (!condition) {
      throw new IllegalArgumentException(why);
    }
  }

  /** Returns a seat or a position, if it is from 0 to {@code count - 1}. */
  static int within(int number, int count, String what) {
    if (number < 0 || number >= count) {
      throw new IllegalArgumentException("there is no " + what + " " + number);
    }
    return number;
  }
}
