package simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;

/** Cards are drawn from the top, and put under the bottom. */
final class Deck {
  private static final int CAPACITY = 64;

  /** A ring, which begins at {@code top}. */
  private final byte[] cards = new byte[CAPACITY];

  private int top;
  private int size;

  int size() {
    return size;
  }

  /** Top first. */
  List<Card> toList() {
    List<Card> list = new ArrayList<>();
    for (int depth = 0; depth < size; depth++) {
      list.add(Cards.at(cards[place(depth)]));
    }
    return list;
  }

  void copyFrom(Deck other) {
    System.arraycopy(other.cards, 0, cards, 0, CAPACITY);
    top = other.top;
    size = other.size;
  }

  int draw() {
    int card = cards[top];
    top = place(1);
    size--;
    return card;
  }

  void putUnder(int card) {
    cards[place(size)] = (byte) card;
    size++;
  }

  /** Empties the pile, with Fisher and Yates's shuffle from the front. */
  void shuffleUnder(Pile pile, RandomGenerator dice) {
    int first = size;
    while (!pile.isEmpty()) {
      putUnder(pile.removeLowest());
    }
    for (int depth = first; depth < size - 1; depth++) {
      int other = place(depth + dice.nextInt(size - depth));
      byte card = cards[other];
      cards[other] = cards[place(depth)];
      cards[place(depth)] = card;
    }
  }

  private int place(int depth) {
    return top + depth & CAPACITY - 1;
  }
}
