package simulator;

import java.util.ArrayList;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;

/** An expedition, left to right. Only its state can change it. */
public final class Row {
  /** More than all the cards that a round deals, and a power of two. */
  static final int CAPACITY = 32;

  /** A ring, which begins at {@code start}. */
  private final byte[] cards = new byte[CAPACITY];

  private int start;
  private int size;
  private long barred;

  Row() {}

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public Card get(int position) {
    return Cards.at(at(Checks.within(position, size, "card at position")));
  }

  public boolean has(Character character) {
    return (barred & Cards.all(character)) != 0;
  }

  public List<Card> toList() {
    List<Card> list = new ArrayList<>();
    for (int position = 0; position < size; position++) {
      list.add(get(position));
    }
    return list;
  }

  @Override
  public String toString() {
    return toList().toString();
  }

  void copyFrom(Row other) {
    System.arraycopy(other.cards, 0, cards, 0, CAPACITY);
    start = other.start;
    size = other.size;
    barred = other.barred;
  }

  /** The set of all cards of the characters that are here. */
  long barred() {
    return barred;
  }

  int at(int position) {
    return cards[place(position)];
  }

  /** {@code end} is 0 for the left and 1 for the right, which saves a playout a branch. */
  void add(int card, int end) {
    Checks.require(size < CAPACITY, "no expedition is so long");
    start += end - 1;
    cards[place(end * size)] = (byte) card;
    size++;
    barred |= Cards.sameCharacter(card);
  }

  int remove(int position) {
    int card = at(position);
    size--;
    barred = 0;
    for (int to = 0; to < size; to++) {
      int kept = at(to < position ? to : to + 1);
      cards[place(to)] = (byte) kept;
      barred |= Cards.sameCharacter(kept);
    }
    return card;
  }

  void swap(int position, Row other, int otherPosition) {
    int mine = at(position);
    set(position, other.at(otherPosition));
    other.set(otherPosition, mine);
  }

  void clear() {
    size = 0;
    barred = 0;
  }

  private void set(int position, int card) {
    cards[place(position)] = (byte) card;
    barred = 0;
    for (int each = 0; each < size; each++) {
      barred |= Cards.sameCharacter(at(each));
    }
  }

  private int place(int position) {
    return start + position & CAPACITY - 1;
  }
}
