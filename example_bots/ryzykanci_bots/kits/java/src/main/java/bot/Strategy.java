package bot;

import java.util.ArrayList;
import java.util.List;
import ryzykanci.v1.Card;
import ryzykanci.v1.GameStart;
import ryzykanci.v1.Move;
import ryzykanci.v1.PlayCard;
import ryzykanci.v1.Side;
import ryzykanci.v1.Threat;
import ryzykanci.v1.View;

/**
 * Your bot. Edit {@link #choose}. Each game gets an object of its own, so keep what you remember in
 * fields that are not static.
 *
 * <p>A move's getKindCase() is PLAY_CARD, SWAP_HANDS, TAKE_BACK, SWAP_CARDS, BURY_CARD, GIVE_CARD,
 * RETURN_CARD, INTIMIDATE or FACE_THREAT. {@link Rules} has character(card), symbol(card),
 * score(pile) and outcomes(threat, row, position). {@link Bot} gives you seat(), seatCount(),
 * cards(), random(), timeLeft() and note(text), and the hooks onStart(), onEvent(event) and
 * onEnd(result). To look ahead, start from sample(view, moves): see the README.
 */
final class Strategy extends Bot {
  private int decisions;

  Strategy(GameStart start) {
    super(start);
  }

  /** Returns one of {@code moves}: two or more, all of one kind. */
  @Override
  Move choose(View view, List<Move> moves) {
    decisions++;
    double best = Double.NEGATIVE_INFINITY;
    List<Move> bestMoves = new ArrayList<>();
    for (Move move : moves) {
      double value = value(view, move);
      if (value > best) {
        best = value;
        bestMoves.clear();
      }
      if (value == best) {
        bestMoves.add(move);
      }
    }
    if (best > 0) {
      note("decision " + decisions + ": hoping for " + Math.round(best) + " points");
    }
    return bestMoves.get(random().nextInt(bestMoves.size()));
  }

  /** Our score if the round ended after this move. Characters' effects are left to chance. */
  private static double value(View view, Move move) {
    List<Card> row = view.getPlayers(view.getSeat()).getExpeditionList();
    return switch (move.getKindCase()) {
      case FACE_THREAT -> {
        var face = move.getFaceThreat();
        yield scoreAfter(view, row, face.getThreat(), face.getPosition());
      }
      case PLAY_CARD -> bestScore(view, extended(row, move.getPlayCard()));
      default -> 0;
    };
  }

  private static List<Card> extended(List<Card> row, PlayCard play) {
    List<Card> longer = new ArrayList<>(row);
    longer.add(play.getSide() == Side.SIDE_LEFT ? 0 : row.size(), play.getCard());
    return longer;
  }

  /** Our score with this row, after the mildest of the open threats. */
  private static double bestScore(View view, List<Card> row) {
    double best = 0;
    for (Threat threat : view.getThreatsList()) {
      best = Math.max(best, scoreAfter(view, row, threat, 0));
    }
    return best;
  }

  /** Our mean score after facing a threat with this row. */
  private static double scoreAfter(View view, List<Card> row, Threat threat, int position) {
    List<List<Card>> outcomes = Rules.outcomes(threat, row, position);
    double total = 0;
    for (List<Card> lost : outcomes) {
      List<Card> pile = new ArrayList<>(view.getTreasureList());
      pile.addAll(row);
      lost.forEach(pile::remove);
      total += Rules.score(pile);
    }
    return total / outcomes.size();
  }
}
