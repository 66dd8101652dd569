package bot;

import java.time.Duration;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.GameStart;
import ryzykanci.v1.Move;
import ryzykanci.v1.Symbol;
import ryzykanci.v1.View;
import simulator.Action;
import simulator.Cards;
import simulator.Dice;
import simulator.Pile;
import simulator.Row;
import simulator.State;
import simulator.Threats;

/**
 * Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
 * the round out, and keep the move that does best on average.
 *
 * <p>Edit {@link #policy}, which is how everyone is imagined to play, and {@link #promise}, which
 * values a treasure. It uses its clock, unless PLAYOUTS is set. bot.toml describes that and its
 * other parameters.
 */
final class Strategy extends Bot {
  /** The part of the clock that is left unused. */
  private static final double SPARE = 0.2;

  // By how many of its kind a treasure holds beyond its full sets.
  private static final double[] ARTIFACT_WORTH = {1.5, 2, 4};
  private static final double[] ARTIFACT_PROMISE = {0, 0.5, 1.3};

  private static final double MAPS = parameter("MAPS", "0.6");
  private static final double ARTIFACTS = parameter("ARTIFACTS", "1");

  /** For each decision, or 0 to use the clock. */
  private final int playouts;

  Strategy(GameStart start) {
    this(start, parsePlayouts(System.getenv().getOrDefault("PLAYOUTS", "")));
  }

  Strategy(GameStart start, int playouts) {
    super(start);
    this.playouts = playouts;
  }

  @Override
  Move choose(View view, List<Move> moves) {
    Duration spare = Duration.ofNanos((long) (timeLeft().toNanos() * SPARE));
    double[] totals = new double[moves.size()];
    int worlds = 0;
    do {
      // Every move gets the same world and the same dice, so that luck cancels out.
      State world = sample(view, moves);
      long seed = random().nextLong();
      for (int index = 0; index < totals.length; index++) {
        totals[index] += leadAfter(moves.get(index), world.copy(), new Dice(seed));
      }
      worlds++;
    } while (playouts > 0 ? worlds * moves.size() < playouts : timeLeft().compareTo(spare) > 0);

    int best = 0;
    for (int index = 1; index < totals.length; index++) {
      if (totals[index] > totals[best]) {
        best = index;
      }
    }
    note(worlds + " worlds: a lead of " + Math.round(10 * totals[best] / worlds) / 10.0);
    return moves.get(best);
  }

  /** Plays the round out: how far is the mover then ahead of the others' mean? */
  private static double leadAfter(Move move, State state, Dice dice) {
    int me = state.seat();
    int round = state.round();
    state.apply(move, dice);
    state.playOut(round, dice, Strategy::policy);
    double lead = 0;
    for (int seat = 0; seat < state.seatCount(); seat++) {
      double promise = promise(state.treasure(seat), round);
      lead += seat == me ? promise : -promise / (state.seatCount() - 1);
    }
    return lead;
  }

  /** How much the seat in turn likes a move. Everyone makes the one that they like most. */
  private static double policy(State state, Action move) {
    Row row = state.expedition(state.seat());
    Pile treasure = state.treasure(state.seat());
    return switch (move.kind()) {
      case PLAY_CARD -> worth(move.card(), treasure);
      case SWAP_HANDS -> state.hand(move.targetSeat()).size();
      case TAKE_BACK -> -worth(row.get(move.position()), treasure);
      case SWAP_CARDS -> {
        Card theirs = state.expedition(move.targetSeat()).get(move.targetPosition());
        yield worth(theirs, treasure) - worth(row.get(move.position()), treasure);
      }
      case BURY_CARD, GIVE_CARD, RETURN_CARD ->
          row.has(move.character()) ? 0 : -worth(move.card(), treasure);
      case INTIMIDATE -> row.has(move.character()) ? 1 : 0;
      case FACE_THREAT -> -loss(move, row, treasure);
      case KIND_NOT_SET -> 0;
    };
  }

  /** The worth of the cards that a threat takes. */
  private static double loss(Action face, Row row, Pile treasure) {
    double loss = 0;
    for (int index = 0; index < row.size(); index++) {
      if (Threats.takes(face.threat(), row, face.position(), index)) {
        loss += worth(row.get(index), treasure);
      }
    }
    return loss;
  }

  /** About how many points a card adds to a treasure. */
  private static double worth(Card card, Pile treasure) {
    Symbol symbol = Cards.symbol(card);
    return switch (symbol) {
      case SYMBOL_ONE_GEM -> 1;
      case SYMBOL_TWO_GEMS -> 2;
      case SYMBOL_THREE_GEMS -> 3;
      case SYMBOL_MAP -> 2 + treasure.count(Cards.character(card));
      default -> ARTIFACT_WORTH[treasure.count(symbol) % 3];
    };
  }

  /** A treasure's score after this round, and a guess at what its maps and odd artifacts add. */
  private static double promise(Pile treasure, int round) {
    double later = MAPS * treasure.count(Symbol.SYMBOL_MAP);
    for (Symbol artifact : Cards.ARTIFACTS) {
      later += ARTIFACTS * ARTIFACT_PROMISE[treasure.count(artifact) % 3];
    }
    return treasure.score() + (State.ROUNDS - round) * later;
  }

  /** One of bot.toml's parameters. A unit test gets the fallback. */
  private static double parameter(String name, String fallback) {
    return Double.parseDouble(System.getenv().getOrDefault(name, fallback));
  }

  private static int parsePlayouts(String text) {
    if (!text.matches("\\d{0,9}")) {
      throw new IllegalArgumentException(
          "PLAYOUTS must be a whole number from 0 to 999999999, not " + text);
    }
    return text.isEmpty() ? 0 : Integer.parseInt(text);
  }
}
