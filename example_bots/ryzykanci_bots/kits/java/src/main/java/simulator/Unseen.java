package simulator;

import static simulator.Checks.require;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;

/**
 * Where the cards of the hands and the deck can be, for somebody who has not seen them all.
 *
 * <p>A card that shows itself is traced back through the bags and taken out. If it can have come by
 * several ways, each way is a {@link Layout} of its own, weighted by how likely it is. The cards
 * outside the bags are the same in all of them.
 */
final class Unseen {
  /** A card showed itself where no layout has it. */
  static final class MisplacedCardException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    MisplacedCardException(Card card) {
      super(card + " turned up where it cannot have been");
    }
  }

  private record Weighted(Layout layout, double weight) {}

  /** How many of the likeliest layouts are kept. */
  private final int limit;

  private List<Weighted> layouts;
  private boolean complete = true;

  Unseen(int seatCount, int limit) {
    this.limit = limit;
    layouts = List.of(new Weighted(Layout.empty(seatCount), 1));
  }

  /** False once a layout has been dropped for the limit. */
  boolean isComplete() {
    return complete;
  }

  List<Card> knownHand(int seat) {
    return faces(any().hands().get(seat));
  }

  List<Card> knownDeck() {
    return faces(any().deck());
  }

  /** Fills a state's empty hands and deck. */
  void deal(State state, RandomGenerator dice) {
    double total = 0;
    for (Weighted each : layouts) {
      total += each.weight;
    }
    double lot = total * dice.nextDouble();
    int index = 0;
    while (index < layouts.size() - 1 && lot >= layouts.get(index).weight) {
      lot -= layouts.get(index++).weight;
    }
    layouts.get(index).layout.deal(state, dice);
  }

  // What can happen. CARD_UNSPECIFIED is a card that moves face down.

  /** Empties the pile. */
  void shuffleUnder(Pile pile) {
    List<Integer> cards = new ArrayList<>();
    while (!pile.isEmpty()) {
      cards.add(pile.removeLowest());
    }
    change(layout -> layout.shuffleUnder(cards));
  }

  void draw(int seat, Card card) {
    require(!any().deck().isEmpty(), "a card came from an empty deck");
    if (card == Card.CARD_UNSPECIFIED) {
      change(layout -> layout.draw(seat));
      return;
    }
    List<Weighted> found = new ArrayList<>();
    for (Weighted old : layouts) {
      List<Integer> deck = old.layout.deck();
      List<Integer> below = List.copyOf(deck.subList(1, deck.size()));
      for (Layout.Way way : old.layout.waysOut(Cards.index(card), deck.subList(0, 1))) {
        found.add(new Weighted(way.layout().withDeck(below), old.weight * way.chance()));
      }
    }
    keepWays(found, card);
    add(seat, card);
  }

  void add(int seat, Card card) {
    change(layout -> layout.add(seat, Cards.index(card)));
  }

  /** This card comes out of the hand, face up. */
  void remove(int seat, Card card) {
    List<Weighted> found = new ArrayList<>();
    for (Weighted old : layouts) {
      for (Layout.Way way : old.layout.waysOut(Cards.index(card), old.layout.hands().get(seat))) {
        found.add(new Weighted(way.layout().withHand(seat, way.rest()), old.weight * way.chance()));
      }
    }
    keepWays(found, card);
  }

  /** The whole hand is seen, unless its cards are hidden, and stays. */
  void show(int seat, List<Card> cards) {
    require(cards.size() == any().hands().get(seat).size(), "a hand has the wrong number of cards");
    if (!cards.contains(Card.CARD_UNSPECIFIED)) {
      cards.forEach(card -> remove(seat, card));
      cards.forEach(card -> add(seat, card));
    }
  }

  void bury(int seat, Card card) {
    if (card == Card.CARD_UNSPECIFIED) {
      mix(seat);
      change(layout -> layout.buryFirst(seat));
    } else {
      remove(seat, card);
      change(layout -> layout.putUnder(Cards.index(card)));
    }
  }

  void swapHands(int one, int other) {
    change(layout -> layout.swapHands(one, other));
  }

  /** Each gives the other a hidden card that it held before. */
  void trade(int one, int other) {
    mix(one);
    mix(other);
    change(layout -> layout.tradeFirst(one, other));
  }

  /** A hidden card is about to leave this hand. */
  void mix(int seat) {
    require(!any().hands().get(seat).isEmpty(), "a card came from an empty hand");
    change(layout -> layout.mix(seat));
  }

  /** Lets the layouts merge that differ only by the way in which a share came. */
  void tidy() {
    change(Layout::tidy);
  }

  private Layout any() {
    return layouts.get(0).layout;
  }

  private static List<Card> faces(List<Integer> things) {
    List<Card> cards = new ArrayList<>();
    for (int thing : things) {
      cards.add(thing < Layout.SHARE ? Cards.at(thing) : Card.CARD_UNSPECIFIED);
    }
    return cards;
  }

  private void change(UnaryOperator<Layout> change) {
    List<Weighted> changed = new ArrayList<>();
    for (Weighted old : layouts) {
      changed.add(new Weighted(change.apply(old.layout), old.weight));
    }
    keep(changed);
  }

  private void keepWays(List<Weighted> found, Card card) {
    if (found.isEmpty()) {
      throw new MisplacedCardException(card);
    }
    keep(found);
  }

  /** Merges equal layouts, in the order of their first appearance, and applies the limit. */
  private void keep(List<Weighted> found) {
    layouts = found;
    if (found.size() == 1) {
      return;
    }
    Map<Layout, Double> merged = new LinkedHashMap<>();
    for (Weighted each : found) {
      merged.merge(each.layout, each.weight, Double::sum);
    }
    layouts = new ArrayList<>();
    merged.forEach((layout, weight) -> layouts.add(new Weighted(layout, weight)));
    if (layouts.size() > limit) {
      layouts.sort(Comparator.comparingDouble(Weighted::weight).reversed());
      layouts.subList(limit, layouts.size()).clear();
      complete = false;
    }
  }
}
