package simulator;

import static simulator.Checks.require;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;
import ryzykanci.v1.Event;
import ryzykanci.v1.Move;
import ryzykanci.v1.View;

/** What one seat can know from its events, and whole games that agree with it. */
public final class Knowledge {
  private static final int LAYOUTS = 256;

  private final Pile cards;
  private final List<Event> events = new ArrayList<>();
  private int layoutLimit = LAYOUTS;

  /** Null before the first event. */
  private Memory memory;

  /** Once an event is refused, nothing can be known. */
  private IllegalArgumentException refusal;

  /** The last that agreed with the events, so that its many samples need only one check. */
  private Decision checked;

  /** {@code table} waits for the moves, and has no cards in its hands or its deck. */
  private record Decision(View view, List<Move> moves, State table) {}

  /** For a game with these 63 cards. */
  public Knowledge(Collection<Card> cards) {
    this.cards = Cards.checkedDeck(cards);
  }

  public Pile treasure(int seat) {
    return hasEvents() ? memory.table.treasure(seat).copy() : new Pile();
  }

  /**
   * The cards that were seen to go there and must have stayed, then CARD_UNSPECIFIED for others.
   */
  public List<Card> hand(int seat) {
    return hasEvents() ? memory.unseen.knownHand(memory.table.checked(seat)) : List.of();
  }

  /** Top first: CARD_UNSPECIFIED, but for the cards that this seat buried. */
  public List<Card> deck() {
    return hasEvents() ? memory.unseen.knownDeck() : List.of();
  }

  /** Takes in the seat's next event. The first of all is the start of round 1. */
  public void observe(Event event) {
    if (event.getKindCase() == Event.KindCase.KIND_NOT_SET) {
      return; // A later release may add kinds.
    }
    try {
      if (!hasEvents()) {
        require(
            event.getRoundStarted().getRound() == 1,
            "a game's events begin with the start of round 1");
        memory = new Memory(event.getRoundStarted().getHandsCount(), cards, layoutLimit);
      }
      checked = null;
      events.add(event);
      follow(List.of(event));
    } catch (IllegalArgumentException error) {
      refusal = error;
      throw error;
    }
  }

  /**
   * A whole game at this decision that agrees with the events, or with no events, with the view.
   * Throws if the view or the moves contradict them.
   */
  public State sample(View view, List<Move> moves, RandomGenerator dice) {
    if (!hasEvents()) {
      State state = Views.fillIn(view, cards, dice);
      Views.resume(state, moves);
      return state;
    }
    if (checked == null || !checked.view.equals(view) || !checked.moves.equals(moves)) {
      checked = check(view, moves);
    }
    State state = checked.table.copy();
    memory.unseen.deal(state, dice);
    return state;
  }

  private Decision check(View view, List<Move> moves) {
    State table = memory.table.copy();
    table.seat = table.checked(view.getSeat());
    table.turnSeat = memory.turnSeat(table.seat);
    Views.same("hand", hand(table.seat), view.getHandList());

    State world = table.copy();
    memory.unseen.deal(world, new Dice(0)); // Any world will do: they all look alike to the seat.
    Views.requireMatch(world, view);
    Views.resume(world, moves);
    table.phase = world.phase;
    table.playedEnd = world.playedEnd;
    table.gift = world.gift;
    return new Decision(view, List.copyOf(moves), table);
  }

  private void follow(List<Event> unread) {
    try {
      unread.forEach(memory::follow);
    } catch (Unseen.MisplacedCardException error) {
      if (memory.unseen.isComplete()) {
        throw error;
      }
      // The truth may be among the layouts that were dropped as unlikely.
      layoutLimit *= 4;
      memory = new Memory(memory.table.seatCount(), cards, layoutLimit);
      follow(events);
    }
  }

  private boolean hasEvents() {
    if (refusal != null) {
      throw refusal;
    }
    return memory != null;
  }
}
