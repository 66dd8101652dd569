package bot;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import ryzykanci.v1.Card;
import ryzykanci.v1.Event;
import ryzykanci.v1.GameResult;
import ryzykanci.v1.GameStart;
import ryzykanci.v1.Move;
import ryzykanci.v1.View;
import simulator.Cards;
import simulator.Dice;
import simulator.Knowledge;
import simulator.State;

/** One seat in one game. Anything that a method throws forfeits that game alone. */
abstract class Bot {
  /** How many games may be under way at once. Lower it if each takes much memory. */
  static final int MAX_GAMES = 512;

  private final GameStart start;
  private final Random random;
  private final List<String> notes = new ArrayList<>();

  /** Events that the knowledge has not had. Most bots never ask for it. */
  private final Queue<Event> unread = new ArrayDeque<>();

  private Knowledge knowledge;

  /** The runtime sets it for each call. This first value serves a bot that a unit test has made. */
  private long deadlineNanos = System.nanoTime() + Duration.ofMillis(100).toNanos();

  Bot(GameStart start) {
    this.start = start;
    this.random = new Random(start.getRandomSeed());
  }

  /** Returns one of {@code moves}: two or more, all of one kind. The list is yours to change. */
  abstract Move choose(View view, List<Move> moves);

  /** Called first. */
  void onStart() {}

  /** Called with each event in order, your own moves too, before the next {@link #choose}. */
  void onEvent(Event event) {}

  /** Called after the last event. */
  void onEnd(GameResult result) {}

  /** Your seat, from 0. */
  final int seat() {
    return start.getSeat();
  }

  final int seatCount() {
    return start.getSeatCount();
  }

  /** All 63 cards in play. */
  final List<Card> cards() {
    return start.getCardsList();
  }

  /** A generator that the referee seeds, so that a game can be repeated. */
  final Random random() {
    return random;
  }

  /** What is left of this decision's share of the clock, without the reserve. Never negative. */
  final Duration timeLeft() {
    return Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime()));
  }

  /**
   * A whole game that agrees with all that you have seen, with the rest drawn at random. With no
   * events, as in a unit test, it agrees with the view alone.
   *
   * @throws IllegalArgumentException if the view or the moves contradict the events
   */
  final State sample(View view, List<Move> moves) {
    return knowledge().sample(view, moves, new Dice(random.nextLong()));
  }

  /** What your seat can know, up to now. A unit test that gives no cards gets the standard deck. */
  final Knowledge knowledge() {
    if (knowledge == null) {
      knowledge = new Knowledge(cards().isEmpty() ? Cards.standardDeck() : cards());
    }
    while (!unread.isEmpty()) {
      knowledge.observe(unread.remove());
    }
    return knowledge;
  }

  /** Keeps an event for {@link #knowledge}. The runtime calls this, and so can a unit test. */
  final void observe(Event event) {
    unread.add(event);
  }

  /** Shows a line beside this move in the replay. No other bot sees it. */
  final void note(Object text) {
    notes.add(String.valueOf(text));
  }

  /** For the runtime: sets when {@link #timeLeft} runs out, as a {@link System#nanoTime}. */
  final void setDeadline(long nanos) {
    deadlineNanos = nanos;
  }

  /** For the runtime: returns the notes so far, and forgets them. */
  final String takeNotes() {
    String text = String.join("\n", notes);
    notes.clear();
    return text;
  }
}
