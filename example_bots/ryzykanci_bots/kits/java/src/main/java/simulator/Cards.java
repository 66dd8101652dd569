package simulator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Symbol;

/**
 * What is on a card, and what makes a deck.
 *
 * <p>Inside the simulator a card is its {@link #index}, and a set of cards is a long, with a byte
 * for each character and in it a bit for each symbol.
 */
public final class Cards {
  /** How many different cards there are. */
  public static final int KINDS = 56;

  public static final List<Symbol> ARTIFACTS =
      List.of(
          Symbol.SYMBOL_ANKH, Symbol.SYMBOL_CHALICE, Symbol.SYMBOL_RING, Symbol.SYMBOL_STATUETTE);

  private static final int PER_CHARACTER = 9;

  // Each of these enums begins with UNSPECIFIED and ends with UNRECOGNIZED.
  private static final Card[] CARDS = Card.values();
  private static final Character[] CHARACTERS = Character.values();
  private static final Symbol[] SYMBOLS = Symbol.values();

  private Cards() {}

  /** CHARACTER_UNSPECIFIED for a card that you may not see. */
  public static Character character(Card card) {
    return CHARACTERS[card.getNumber() / 10];
  }

  /** SYMBOL_UNSPECIFIED for a card that you may not see. */
  public static Symbol symbol(Card card) {
    return SYMBOLS[card.getNumber() % 10];
  }

  /** From 0 to 55, for tables of your own. */
  public static int index(Card card) {
    int index = card.ordinal() - 1;
    if (index < 0 || index >= KINDS) {
      throw new IllegalArgumentException(card + " is not a card");
    }
    return index;
  }

  /** The card with this {@link #index}. */
  public static Card at(int index) {
    return CARDS[1 + Checks.within(index, KINDS, "card with the index")];
  }

  /** Every symbol once, and a second map, for each character. */
  public static List<Card> standardDeck() {
    List<Card> deck = new ArrayList<>();
    for (int index = 0; index < KINDS; index++) {
      deck.add(at(index));
      if (symbol(at(index)) == Symbol.SYMBOL_MAP) {
        deck.add(at(index));
      }
    }
    return deck;
  }

  static Pile checkedDeck(Collection<Card> cards) {
    String rule = "a deck has 9 cards of each character";
    Checks.require(cards.size() == 7 * PER_CHARACTER, rule);
    Pile deck = Pile.of(cards);
    for (Card card : cards) {
      Checks.require(deck.count(character(card)) == PER_CHARACTER, rule);
    }
    return deck;
  }

  /** The set of a character's cards. */
  static long all(Character character) {
    int number = character.getNumber();
    return number == 0 ? 0 : 0xFFL << 8 * (number - 1);
  }

  /** The set of a symbol's cards. */
  static long all(Symbol symbol) {
    int number = symbol.getNumber();
    return number == 0 ? 0 : 0x01_0101_0101_0101L << number - 1;
  }

  /** The set of the cards that share this one's character. */
  static long sameCharacter(int card) {
    return 0xFFL << card / 8 * 8;
  }
}
