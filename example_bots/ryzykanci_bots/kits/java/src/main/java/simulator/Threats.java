package simulator;

import static simulator.Cards.all;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import ryzykanci.v1.Card;
import ryzykanci.v1.Character;
import ryzykanci.v1.Symbol;
import ryzykanci.v1.Threat;

/** The twelve threats and what each takes. Inside the simulator a set of them is an int. */
public final class Threats {
  static final int COUNT = 12;
  static final int ALL = Bits.first(COUNT);

  private static final Threat[] THREATS = Threat.values();
  private static final long[] PREY = new long[COUNT];

  static {
    for (int index = 0; index < COUNT; index++) {
      PREY[index] = prey(at(index));
    }
  }

  private Threats() {}

  /** Whether it takes this card wherever it lies. */
  public static boolean preysOn(Threat threat, Card card) {
    return card != Card.CARD_UNSPECIFIED && Bits.has(PREY[index(threat)], Cards.index(card));
  }

  /**
   * Whether it takes the card at {@code index} of a row. A Sandstorm's two are drawn at random, so
   * the first two stand in for them here.
   *
   * @param position the left one of a Rope bridge's two cards. Other threats ignore it.
   */
  public static boolean takes(Threat threat, Row row, int position, int index) {
    return preysOn(threat, row.get(index)) || Bits.has(pair(threat, row.size(), position), index);
  }

  /** Every equally likely loss from a row, each left to right. Only a Sandstorm has several. */
  public static List<List<Card>> outcomes(Threat threat, List<Card> row, int position) {
    List<List<Card>> outcomes = new ArrayList<>();
    if (isRandom(threat, row.size())) {
      for (int left = 0; left < row.size(); left++) {
        for (int right = left + 1; right < row.size(); right++) {
          outcomes.add(List.of(row.get(left), row.get(right)));
        }
      }
      return outcomes;
    }
    long pair = pair(threat, row.size(), position);
    List<Card> lost = new ArrayList<>();
    for (int index = 0; index < row.size(); index++) {
      if (Bits.has(pair, index) || preysOn(threat, row.get(index))) {
        lost.add(row.get(index));
      }
    }
    return List.of(List.copyOf(lost));
  }

  /** The set of the positions that a row loses. */
  static long loss(Threat threat, Row row, int position, RandomGenerator dice) {
    if (isRandom(threat, row.size())) {
      int first = dice.nextInt(row.size());
      int second = dice.nextInt(row.size() - 1);
      return 1L << first | 1L << (second < first ? second : second + 1);
    }
    long prey = PREY[index(threat)];
    long lost = pair(threat, row.size(), position);
    for (int index = 0; index < row.size(); index++) {
      lost |= (prey >>> row.at(index) & 1) << index;
    }
    return lost;
  }

  private static boolean isRandom(Threat threat, int rowSize) {
    return threat == Threat.THREAT_SANDSTORM && rowSize > 2;
  }

  /** The set of the positions that it takes whatever lies there. */
  private static long pair(Threat threat, int rowSize, int position) {
    if (PREY[index(threat)] != 0 || rowSize < 2) {
      return 0;
    }
    return switch (threat) {
      case THREAT_TRAP -> 1 | 1L << rowSize - 1;
      case THREAT_ROPE_BRIDGE -> 0b11L << Checks.within(position, rowSize - 1, "pair at position");
      default -> 0b11;
    };
  }

  /** The set of the cards that it takes wherever they lie. */
  private static long prey(Threat threat) {
    return switch (threat) {
      case THREAT_SWAMP -> all(Symbol.SYMBOL_CHALICE) | all(Symbol.SYMBOL_STATUETTE);
      case THREAT_SPIDER_NEST -> all(Symbol.SYMBOL_RING) | all(Symbol.SYMBOL_STATUETTE);
      case THREAT_COLLAPSING_TEMPLE -> all(Symbol.SYMBOL_CHALICE) | all(Symbol.SYMBOL_ANKH);
      case THREAT_VOLCANO -> all(Symbol.SYMBOL_RING) | all(Symbol.SYMBOL_ANKH);
      case THREAT_JAGUAR -> all(Symbol.SYMBOL_MAP);
      case THREAT_CRASH_LANDING -> all(Symbol.SYMBOL_ONE_GEM) | all(Symbol.SYMBOL_TWO_GEMS);
      case THREAT_NATIVE -> all(Symbol.SYMBOL_ONE_GEM) | all(Symbol.SYMBOL_THREE_GEMS);
      case THREAT_AVALANCHE ->
          all(Character.CHARACTER_ADVENTURER)
              | all(Character.CHARACTER_COLLECTOR)
              | all(Character.CHARACTER_HUNTER);
      case THREAT_STORM ->
          all(Character.CHARACTER_GUIDE)
              | all(Character.CHARACTER_AERONAUT)
              | all(Character.CHARACTER_PROFESSOR);
      default -> 0;
    };
  }

  static int index(Threat threat) {
    int index = threat.ordinal() - 1;
    if (index < 0 || index >= COUNT) {
      throw new IllegalArgumentException(threat + " is not a threat");
    }
    return index;
  }

  static Threat at(int index) {
    return THREATS[1 + index];
  }

  static int setOf(List<Threat> threats) {
    int set = 0;
    for (Threat threat : threats) {
      Checks.require(!Bits.has(set, index(threat)), "a threat is listed twice");
      set |= 1 << index(threat);
    }
    return set;
  }

  static List<Threat> listOf(int set) {
    List<Threat> threats = new ArrayList<>();
    for (int rest = set; rest != 0; rest &= rest - 1) {
      threats.add(at(Bits.lowest(rest)));
    }
    return threats;
  }

  /** So many of a set, at random: the first steps of a shuffle. */
  static int draw(int set, int count, RandomGenerator dice) {
    long left = 0; // A list, with four bits for each threat, so that nothing is allocated.
    int size = 0;
    for (int rest = set; rest != 0; rest &= rest - 1) {
      left |= (long) Bits.lowest(rest) << 4 * size++;
    }
    int drawn = 0;
    for (int done = 0; done < count; done++) {
      int shift = 4 * dice.nextInt(size - done);
      long threat = left >>> shift & 0xF;
      drawn |= 1 << threat;
      left ^= (threat ^ left & 0xF) << shift; // The first takes its place.
      left >>>= 4;
    }
    return drawn;
  }
}
