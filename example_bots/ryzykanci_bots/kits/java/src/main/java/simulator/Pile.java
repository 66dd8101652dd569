package simulator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Symbol;

/** Cards in no order: a hand, a treasure or the discards. Only its state can change it. */
public final class Pile {
  // Each card's count in binary, a set of cards for each digit: three twins are in ones and twos.
  private long ones;
  private long twos;
  private long fours;
  private long eights;

  Pile() {}

  public static Pile of(Collection<Card> cards) {
    Pile pile = new Pile();
    for (Card card : cards) {
      pile.add(Cards.index(card));
    }
    return pile;
  }

  /** A new pile, with one more card. */
  public Pile with(Card card) {
    Pile more = copy();
    more.add(Cards.index(card));
    return more;
  }

  public int size() {
    return countIn(-1L);
  }

  public boolean isEmpty() {
    return distinct() == 0;
  }

  public int count(Card card) {
    return countIn(1L << Cards.index(card));
  }

  public int count(Character character) {
    return countIn(Cards.all(character));
  }

  public int count(Symbol symbol) {
    return countIn(Cards.all(symbol));
  }

  /** What it is worth at the end of the game. */
  public int score() {
    return Scoring.gemPoints(this) + Scoring.artifactPoints(this) + Scoring.mapPoints(this);
  }

  /** Sorted, with twins. */
  public List<Card> toList() {
    List<Card> cards = new ArrayList<>();
    for (Pile rest = copy(); !rest.isEmpty(); ) {
      cards.add(Cards.at(rest.removeLowest()));
    }
    return cards;
  }

  @Override
  public String toString() {
    return toList().toString();
  }

  Pile copy() {
    Pile copy = new Pile();
    copy.copyFrom(this);
    return copy;
  }

  void copyFrom(Pile other) {
    ones = other.ones;
    twos = other.twos;
    fours = other.fours;
    eights = other.eights;
  }

  /** The set of the cards that are here. */
  long distinct() {
    return ones | twins();
  }

  /** The set of the cards that are here more than once. */
  long twins() {
    return twos | fours | eights;
  }

  int countIn(long set) {
    return Long.bitCount(ones & set)
        + 2 * Long.bitCount(twos & set)
        + 4 * Long.bitCount(fours & set)
        + 8 * Long.bitCount(eights & set);
  }

  void add(int card) {
    long toOnes = 1L << card;
    long toTwos = toOnes & ones;
    long toFours = toTwos & twos;
    long toEights = toFours & fours;
    Checks.require((toEights & eights) == 0, "no deck has so many cards alike");
    ones ^= toOnes;
    twos ^= toTwos;
    fours ^= toFours;
    eights ^= toEights;
  }

  void remove(int card) {
    long fromOnes = 1L << card;
    long fromTwos = fromOnes & ~ones;
    long fromFours = fromTwos & ~twos;
    long fromEights = fromFours & ~fours;
    Checks.require((fromEights & ~eights) == 0, "a card came from a pile that lacks it");
    ones ^= fromOnes;
    twos ^= fromTwos;
    fours ^= fromFours;
    eights ^= fromEights;
  }

  int removeLowest() {
    int card = Bits.lowest(distinct());
    remove(card);
    return card;
  }

  /** Leaves this one empty. */
  void moveTo(Pile other) {
    while (!isEmpty()) {
      other.add(removeLowest());
    }
  }

  /** Exchanges the cards, so that each pile stays its seat's. */
  void swapWith(Pile other) {
    long oldOnes = ones;
    long oldTwos = twos;
    long oldFours = fours;
    long oldEights = eights;
    copyFrom(other);
    other.ones = oldOnes;
    other.twos = oldTwos;
    other.fours = oldFours;
    other.eights = oldEights;
  }
}
