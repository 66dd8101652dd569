package simulator;

import static simulator.Checks.require;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.GameResult;
import ryzykanci.v1.Move;
import ryzykanci.v1.Move.KindCase;
import ryzykanci.v1.Threat;
import ryzykanci.v1.View;

/**
 * A whole game, with nothing hidden, stopped at a choice. Playing it out allocates nothing.
 *
 * <p>The piles and rows that it returns are its own, and change as the game goes on.
 */
public final class State {
  public static final int ROUNDS = 3;
  public static final int MAX_SEATS = 5;

  final Pile[] hands;
  final Row[] rows;
  final Pile[] treasures;
  final Deck deck = new Deck();
  final Pile discards = new Pile();

  int round;
  int seat;
  int turnSeat;

  /** The set of the cards that nobody may play. */
  long intimidatedCards;

  // Sets of seats.
  int active;
  int forfeited;

  // Sets of threats.
  int threats;
  int facedThreats;
  int discardedThreats;

  /** The kind of move that the game waits for, or KIND_NOT_SET once it is over. */
  KindCase phase = KindCase.KIND_NOT_SET;

  /** Where the last card was played, which a Guide and an Aeronaut need. */
  int playedEnd;

  /** The card that a Collector gave. */
  int gift;

  /** A new game. {@code cards} must be nine of each character: see {@link Cards#standardDeck}. */
  public State(int seatCount, Collection<Card> cards, RandomGenerator dice) {
    this(seatCount);
    discards.copyFrom(Cards.checkedDeck(cards));
    Turns.startRound(this, 0, dice);
  }

  /** A table with nothing on it. */
  State(int seatCount) {
    require(seatCount >= 2 && seatCount <= MAX_SEATS, "a game has 2 to 5 players");
    hands = new Pile[seatCount];
    rows = new Row[seatCount];
    treasures = new Pile[seatCount];
    for (int each = 0; each < seatCount; each++) {
      hands[each] = new Pile();
      rows[each] = new Row();
      treasures[each] = new Pile();
    }
  }

  /** An independent game in the same position. */
  public State copy() {
    State copy = new State(seatCount());
    copy.copyFrom(this);
    return copy;
  }

  /** Becomes a copy of a game with as many seats. Unlike {@link #copy}, it allocates nothing. */
  public void copyFrom(State other) {
    require(other.seatCount() == seatCount(), "the two games differ in their number of seats");
    for (int each = 0; each < seatCount(); each++) {
      hands[each].copyFrom(other.hands[each]);
      rows[each].copyFrom(other.rows[each]);
      treasures[each].copyFrom(other.treasures[each]);
    }
    deck.copyFrom(other.deck);
    discards.copyFrom(other.discards);
    round = other.round;
    seat = other.seat;
    turnSeat = other.turnSeat;
    intimidatedCards = other.intimidatedCards;
    active = other.active;
    forfeited = other.forfeited;
    threats = other.threats;
    facedThreats = other.facedThreats;
    discardedThreats = other.discardedThreats;
    phase = other.phase;
    playedEnd = other.playedEnd;
    gift = other.gift;
  }

  // Moves

  /** One or more, all of one kind, in the referee's order. None once the game is over. */
  public List<Action> legalMoves() {
    int count = Choices.count(this);
    List<Action> moves = new ArrayList<>(count);
    for (int number = 0; number < count; number++) {
      moves.add(Choices.get(this, number));
    }
    return moves;
  }

  public boolean isLegal(Action move) {
    int count = Choices.count(this);
    for (int number = 0; number < count; number++) {
      if (Choices.get(this, number).equals(move)) {
        return true;
      }
    }
    return false;
  }

  /** Makes a move and goes on to the next choice. An illegal one throws, and changes nothing. */
  public void apply(Action move, RandomGenerator dice) {
    if (!isLegal(move)) {
      String why = isOver() ? "the game is over" : "seat " + seat + " may not do that now";
      throw new IllegalArgumentException("cannot " + move + ": " + why);
    }
    Turns.apply(this, move, dice);
  }

  /** The same, for one of the protocol's moves. */
  public void apply(Move move, RandomGenerator dice) {
    apply(Action.of(move), dice);
  }

  /** Each legal move is as likely. */
  public Action randomMove(RandomGenerator dice) {
    require(!isOver(), "the game is over");
    return Choices.get(this, dice.nextInt(Choices.count(this)));
  }

  /** The first of the legal moves that the policy values most. It is not asked about a lone one. */
  public Action bestMove(Policy policy) {
    require(!isOver(), "the game is over");
    int count = Choices.count(this);
    Action best = null;
    double highest = Double.NEGATIVE_INFINITY;
    for (int number = 0; number < count; number++) {
      Action move = Choices.get(this, number);
      double value = count == 1 ? 0 : policy.value(this, move);
      if (value > highest || best == null) {
        best = move;
        highest = value;
      }
    }
    return best;
  }

  /** Until {@code lastRound} is over, everyone makes random moves. */
  public void playOutRandomly(int lastRound, RandomGenerator dice) {
    while (round <= lastRound && !isOver()) {
      Turns.apply(this, randomMove(dice), dice);
    }
  }

  /** Until {@code lastRound} is over, everyone makes the move that the policy values most. */
  public void playOut(int lastRound, RandomGenerator dice, Policy policy) {
    while (round <= lastRound && !isOver()) {
      Turns.apply(this, bestMove(policy), dice);
    }
  }

  // The table

  /** Scores and places. Before the end, those of the treasure that is banked so far. */
  public GameResult result() {
    Set<Integer> out = new HashSet<>();
    for (int rest = forfeited; rest != 0; rest &= rest - 1) {
      out.add(Bits.lowest(rest));
    }
    return Scoring.rank(List.of(treasures), out);
  }

  /** What a seat may see. */
  public View view(int seat) {
    return Views.of(this, checked(seat));
  }

  public boolean isOver() {
    return phase == KindCase.KIND_NOT_SET;
  }

  public int seatCount() {
    return hands.length;
  }

  /** From 1. */
  public int round() {
    return round;
  }

  /** Who chooses now. */
  public int seat() {
    return seat;
  }

  /** Whose turn it is: {@link #seat}, unless that one is answering a Collector. */
  public int turnSeat() {
    return turnSeat;
  }

  public Pile hand(int seat) {
    return hands[checked(seat)];
  }

  public Row expedition(int seat) {
    return rows[checked(seat)];
  }

  public Pile treasure(int seat) {
    return treasures[checked(seat)];
  }

  /** False once the seat has faced a threat in this round. */
  public boolean isActive(int seat) {
    return Bits.has(active, checked(seat));
  }

  public boolean hasForfeited(int seat) {
    return Bits.has(forfeited, checked(seat));
  }

  /** CHARACTER_UNSPECIFIED while nobody is. */
  public Character intimidated() {
    return intimidatedCards == 0
        ? Character.CHARACTER_UNSPECIFIED
        : Cards.character(Cards.at(Bits.lowest(intimidatedCards)));
  }

  /** Top first. */
  public List<Card> deck() {
    return deck.toList();
  }

  public Pile discards() {
    return discards;
  }

  public boolean isOpen(Threat threat) {
    return Bits.has(threats, Threats.index(threat));
  }

  /** Still open. */
  public List<Threat> threats() {
    return Threats.listOf(threats);
  }

  /** Used in this round. */
  public List<Threat> facedThreats() {
    return Threats.listOf(facedThreats);
  }

  /** Used in earlier rounds and not shuffled back. */
  public List<Threat> discardedThreats() {
    return Threats.listOf(discardedThreats);
  }

  Pile ownHand() {
    return hands[seat];
  }

  Row ownRow() {
    return rows[seat];
  }

  /** The set of the active seats, but for the one that chooses. */
  int opponents() {
    return active & ~(1 << seat);
  }

  int checked(int seat) {
    return Checks.within(seat, seatCount(), "seat");
  }
}
