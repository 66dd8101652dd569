package simulator;

/** How everyone plays in {@link State#playOut}. */
@FunctionalInterface
public interface Policy {
  /** How much {@code state.seat()} likes a legal move. It must leave the state as it is. */
  double value(State state, Action move);
}
