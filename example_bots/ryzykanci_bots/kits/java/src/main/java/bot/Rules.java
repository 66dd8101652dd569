package bot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Symbol;
import ryzykanci.v1.Threat;
import simulator.Cards;
import simulator.Pile;
import simulator.Threats;

/** Cards, scores and threats, for the lists that a view holds. */
final class Rules {
  private Rules() {}

  /** CHARACTER_UNSPECIFIED for a card that you may not see. */
  static Character character(Card card) {
    return Cards.character(card);
  }

  /** SYMBOL_UNSPECIFIED for a card that you may not see. */
  static Symbol symbol(Card card) {
    return Cards.symbol(card);
  }

  /** What a pile of treasure is worth. A card that you may not see adds nothing. */
  static int score(Collection<Card> pile) {
    List<Card> seen = new ArrayList<>(pile);
    seen.removeAll(List.of(Card.CARD_UNSPECIFIED));
    return Pile.of(seen).score();
  }

  /**
   * Every equally likely loss from a row, each left to right: all the pairs for a Sandstorm, and
   * otherwise just one, which may be empty.
   *
   * @param position the left one of a Rope bridge's two cards. Other threats ignore it.
   */
  static List<List<Card>> outcomes(Threat threat, List<Card> row, int position) {
    return Threats.outcomes(threat, row, position);
  }
}
