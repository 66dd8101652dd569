package simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * One way in which the hidden cards can lie. It never changes, so layouts share their lists.
 *
 * <p>Whenever cards are mixed out of sight (a shuffle, or a hidden card leaving a hand), they go
 * into a <i>bag</i>, and each is replaced by a <i>share</i>: one of that bag's things, we do not
 * know which. Bags may hold shares of earlier bags. A <i>thing</i> is a card's index, or {@link
 * #SHARE} plus the number of a bag. Hands and bags are sorted, and the deck is top first.
 */
record Layout(List<List<Integer>> hands, List<Integer> deck, List<List<Integer>> bags) {
  static final int SHARE = Cards.KINDS;

  /** A card has come out of a pile: what is left of that, the layout, and how likely it was. */
  record Way(List<Integer> rest, Layout layout, double chance) {}

  static Layout empty(int seatCount) {
    return new Layout(Collections.nCopies(seatCount, List.of()), List.of(), List.of());
  }

  /** Fills a state's empty hands and deck, with a card drawn for each share. */
  void deal(State state, RandomGenerator dice) {
    int[][] cards = new int[bags.size()][];
    int[] left = new int[bags.size()];
    for (int bag = 0; bag < cards.length; bag++) {
      cards[bag] = new int[bags.get(bag).size()];
      for (int thing : bags.get(bag)) {
        cards[bag][left[bag]++] = cardFor(thing, cards, left, dice);
      }
    }
    for (int seat = 0; seat < hands.size(); seat++) {
      for (int thing : hands.get(seat)) {
        state.hands[seat].add(cardFor(thing, cards, left, dice));
      }
    }
    for (int thing : deck) {
      state.deck.putUnder(cardFor(thing, cards, left, dice));
    }
  }

  private static int cardFor(int thing, int[][] cards, int[] left, RandomGenerator dice) {
    if (thing < SHARE) {
      return thing;
    }
    int bag = thing - SHARE;
    int index = dice.nextInt(left[bag]);
    int card = cards[bag][index];
    cards[bag][index] = cards[bag][--left[bag]];
    return card;
  }

  /** Each way for a thing of the pile to be this card, which is taken out of the bags. */
  List<Way> waysOut(int card, List<Integer> pile) {
    if (pile.contains(card)) { // If it was really its twin, the same cards are left.
      return List.of(new Way(minus(pile, card), this, part(pile, card)));
    }
    List<Way> ways = new ArrayList<>();
    int previous = -1;
    for (int thing : pile) {
      if (thing >= SHARE && thing != previous) {
        for (Way inner : waysOut(card, bags.get(thing - SHARE))) {
          var newBags = replaced(inner.layout.bags, thing - SHARE, inner.rest);
          double chance = inner.chance * part(pile, thing);
          ways.add(new Way(minus(pile, thing), new Layout(hands, deck, newBags), chance));
        }
      }
      previous = thing;
    }
    return ways;
  }

  Layout withHand(int seat, List<Integer> hand) {
    return new Layout(replaced(hands, seat, hand), deck, bags);
  }

  Layout withDeck(List<Integer> things) {
    return new Layout(hands, things, bags);
  }

  Layout add(int seat, int thing) {
    List<Integer> hand = joined(hands.get(seat), List.of(thing));
    Collections.sort(hand);
    return withHand(seat, hand);
  }

  Layout putUnder(int thing) {
    return withDeck(joined(deck, List.of(thing)));
  }

  Layout shuffleUnder(List<Integer> cards) {
    return new Layout(hands, joined(deck, newShares(cards)), joined(bags, List.of(cards)));
  }

  /** The top card goes into a hand, face down. */
  Layout draw(int seat) {
    return add(seat, deck.get(0)).withDeck(minus(deck, deck.get(0)));
  }

  /** Makes the things in a hand all alike, so that the first can stand for any. */
  Layout mix(int seat) {
    List<Integer> hand = hands.get(seat);
    if (isOneShare(hand)) { // An empty bag, so that all layouts number theirs alike.
      return new Layout(hands, deck, joined(bags, List.of(List.of())));
    }
    return new Layout(replaced(hands, seat, newShares(hand)), deck, joined(bags, List.of(hand)));
  }

  /** The first thing of a hand goes under the deck. */
  Layout buryFirst(int seat) {
    return withoutFirst(seat).putUnder(hands.get(seat).get(0));
  }

  /** Two hands exchange their first things. */
  Layout tradeFirst(int one, int other) {
    Layout neither = withoutFirst(one).withoutFirst(other);
    return neither.add(one, hands.get(other).get(0)).add(other, hands.get(one).get(0));
  }

  Layout swapHands(int one, int other) {
    return withHand(one, hands.get(other)).withHand(other, hands.get(one));
  }

  /** A bag that holds only shares of one other bag says nothing, so its shares become those. */
  Layout tidy() {
    List<Integer> names = new ArrayList<>();
    List<List<Integer>> newBags = new ArrayList<>();
    for (List<Integer> bag : bags) {
      List<Integer> things = renamed(bag, names);
      Collections.sort(things);
      names.add(isOneShare(things) ? things.get(0) : SHARE + names.size());
      newBags.add(isOneShare(things) ? List.of() : things);
    }
    List<List<Integer>> newHands = new ArrayList<>();
    for (List<Integer> hand : hands) {
      List<Integer> things = renamed(hand, names);
      Collections.sort(things);
      newHands.add(things);
    }
    return new Layout(newHands, renamed(deck, names), newBags);
  }

  private Layout withoutFirst(int seat) {
    return withHand(seat, minus(hands.get(seat), hands.get(seat).get(0)));
  }

  /** A share of the next bag for each of these things. */
  private List<Integer> newShares(List<Integer> things) {
    return new ArrayList<>(Collections.nCopies(things.size(), SHARE + bags.size()));
  }

  private static List<Integer> renamed(List<Integer> things, List<Integer> names) {
    List<Integer> renamed = new ArrayList<>(things.size());
    for (int thing : things) {
      renamed.add(thing < SHARE ? thing : names.get(thing - SHARE));
    }
    return renamed;
  }

  /** Whether these sorted things are all shares of one bag. */
  private static boolean isOneShare(List<Integer> things) {
    return !things.isEmpty()
        && things.get(0) >= SHARE
        && things.get(0).equals(things.get(things.size() - 1));
  }

  private static double part(List<Integer> pile, int thing) {
    return (double) Collections.frequency(pile, thing) / pile.size();
  }

  private static List<Integer> minus(List<Integer> pile, Integer thing) {
    List<Integer> rest = new ArrayList<>(pile);
    rest.remove(thing);
    return rest;
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  private static <T> List<T> replaced(List<T> list, int index, T element) {
    List<T> copy = new ArrayList<>(list);
    copy.set(index, element);
    return copy;
  }
}
