package bot;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Symbol;
import ryzykanci.v1.Threat;

/** Cards, scores and threats. */
final class Rules {
  private static final int SET_SIZE = 3;
  private static final int SET_BONUS = 4;

  private Rules() {}

  /** CHARACTER_UNSPECIFIED for a card that you may not see. */
  static Character character(Card card) {
    return Character.forNumber(card.getNumber() / 10);
  }

  /** SYMBOL_UNSPECIFIED for a card that you may not see. */
  static Symbol symbol(Card card) {
    return Symbol.forNumber(card.getNumber() % 10);
  }

  /** What a pile of treasure is worth. */
  static int score(Collection<Card> pile) {
    int[] byCharacter = new int[Character.CHARACTER_HUNTER_VALUE + 1];
    for (Card card : pile) {
      byCharacter[character(card).getNumber()]++;
    }
    int[] artifacts = new int[Symbol.SYMBOL_STATUETTE_VALUE + 1];
    int points = 0;
    for (Card card : pile) {
      Symbol symbol = symbol(card);
      points +=
          switch (symbol) {
            case SYMBOL_ONE_GEM, SYMBOL_TWO_GEMS, SYMBOL_THREE_GEMS -> symbol.getNumber();
            case SYMBOL_ANKH, SYMBOL_CHALICE, SYMBOL_RING, SYMBOL_STATUETTE -> {
              int count = ++artifacts[symbol.getNumber()];
              yield count % SET_SIZE == 0 ? 1 + SET_BONUS : 1;
            }
            case SYMBOL_MAP -> byCharacter[character(card).getNumber()];
            default -> 0;
          };
    }
    return points;
  }

  /**
   * Every equally likely loss from a row, each left to right: all the pairs for a Sandstorm, and
   * otherwise just one, which may be empty.
   *
   * @param position the left one of a Rope bridge's two cards. Other threats ignore it.
   */
  static List<List<Card>> outcomes(Threat threat, List<Card> row, int position) {
    boolean hasPair = row.size() >= 2;
    List<List<Card>> nothing = List.of(List.of());
    return switch (threat) {
      case THREAT_TRAP -> hasPair ? List.of(pair(row, 0, row.size() - 1)) : nothing;
      case THREAT_SANDSTORM -> hasPair ? everyPair(row) : nothing;
      case THREAT_ROPE_BRIDGE -> hasPair ? List.of(pair(row, position, position + 1)) : nothing;
      case THREAT_SWAMP -> every(row, Symbol.SYMBOL_CHALICE, Symbol.SYMBOL_STATUETTE);
      case THREAT_SPIDER_NEST -> every(row, Symbol.SYMBOL_RING, Symbol.SYMBOL_STATUETTE);
      case THREAT_COLLAPSING_TEMPLE -> every(row, Symbol.SYMBOL_CHALICE, Symbol.SYMBOL_ANKH);
      case THREAT_VOLCANO -> every(row, Symbol.SYMBOL_RING, Symbol.SYMBOL_ANKH);
      case THREAT_JAGUAR -> every(row, Symbol.SYMBOL_MAP);
      case THREAT_CRASH_LANDING -> every(row, Symbol.SYMBOL_ONE_GEM, Symbol.SYMBOL_TWO_GEMS);
      case THREAT_NATIVE -> every(row, Symbol.SYMBOL_ONE_GEM, Symbol.SYMBOL_THREE_GEMS);
      case THREAT_AVALANCHE ->
          every(
              row,
              Character.CHARACTER_ADVENTURER,
              Character.CHARACTER_COLLECTOR,
              Character.CHARACTER_HUNTER);
      case THREAT_STORM ->
          every(
              row,
              Character.CHARACTER_GUIDE,
              Character.CHARACTER_AERONAUT,
              Character.CHARACTER_PROFESSOR);
      default -> throw new IllegalArgumentException(threat + " is not a threat");
    };
  }

  private static List<Card> pair(List<Card> row, int left, int right) {
    return List.of(row.get(left), row.get(right));
  }

  private static List<List<Card>> everyPair(List<Card> row) {
    List<List<Card>> pairs = new ArrayList<>();
    for (int left = 0; left < row.size(); left++) {
      for (int right = left + 1; right < row.size(); right++) {
        pairs.add(pair(row, left, right));
      }
    }
    return pairs;
  }

  private static List<List<Card>> every(List<Card> row, Symbol... symbols) {
    List<Symbol> prey = List.of(symbols);
    return List.of(row.stream().filter(card -> prey.contains(symbol(card))).toList());
  }

  private static List<List<Card>> every(List<Card> row, Character... characters) {
    List<Character> prey = List.of(characters);
    return List.of(row.stream().filter(card -> prey.contains(character(card))).toList());
  }
}
