package simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import ryzykanci.v1.GameResult;
import ryzykanci.v1.SeatResult;
import ryzykanci.v1.Symbol;

/** Points, places and the winner. {@link Pile#score} is the sum of the three kinds of points. */
public final class Scoring {
  private static final int SET_SIZE = 3;
  private static final int SET_BONUS = 4;

  private Scoring() {}

  public static int gemPoints(Pile pile) {
    return pile.count(Symbol.SYMBOL_ONE_GEM)
        + 2 * pile.count(Symbol.SYMBOL_TWO_GEMS)
        + 3 * pile.count(Symbol.SYMBOL_THREE_GEMS);
  }

  public static int artifactPoints(Pile pile) {
    int points = 0;
    for (int kind = 0; kind < Cards.ARTIFACTS.size(); kind++) {
      int count = pile.count(Cards.ARTIFACTS.get(kind));
      points += count + count / SET_SIZE * SET_BONUS;
    }
    return points;
  }

  public static int mapPoints(Pile pile) {
    int points = 0;
    for (long maps = pile.distinct() & Cards.all(Symbol.SYMBOL_MAP); maps != 0; maps &= maps - 1) {
      int map = Bits.lowest(maps);
      points += pile.countIn(1L << map) * pile.countIn(Cards.sameCharacter(map));
    }
    return points;
  }

  /** Scores the treasures, which are by seat, and places them. */
  public static GameResult rank(List<Pile> treasures, Set<Integer> forfeited) {
    GameResult.Builder result = GameResult.newBuilder();
    List<SeatResult.Builder> seats = new ArrayList<>();
    for (Pile pile : treasures) {
      seats.add(
          SeatResult.newBuilder()
              .setScore(pile.score())
              .setGemPoints(gemPoints(pile))
              .setArtifactPoints(artifactPoints(pile))
              .setMapPoints(mapPoints(pile))
              .setTreasureSize(pile.size())
              .setForfeited(forfeited.contains(seats.size())));
    }
    SeatResult.Builder winner = findWinner(seats);
    if (winner != null) {
      result.setWinner(seats.indexOf(winner));
    }
    for (SeatResult.Builder seat : seats) {
      int place = 1;
      for (SeatResult.Builder other : seats) {
        if (!seat.equals(winner) && (other.equals(winner) || isAhead(other, seat))) {
          place++;
        }
      }
      result.addSeats(seat.setPlace(place));
    }
    return result.build();
  }

  /** Disqualifies level leaders, after which the lowest score leads. Null if nobody is left. */
  private static SeatResult.Builder findWinner(List<SeatResult.Builder> seats) {
    List<SeatResult.Builder> left = new ArrayList<>(seats);
    left.removeIf(SeatResult.Builder::getForfeited);
    Comparator<SeatResult.Builder> order = Scoring::highestFirst;
    while (!left.isEmpty()) {
      SeatResult.Builder leader = Collections.min(left, order);
      var level = left.stream().filter(seat -> highestFirst(seat, leader) == 0).toList();
      if (level.size() == 1) {
        return leader;
      }
      level.forEach(seat -> seat.setDisqualified(true));
      left.removeAll(level);
      order = Scoring::lowestFirst;
    }
    return null;
  }

  /** Those who forfeited share the last place, behind those who are disqualified. */
  private static boolean isAhead(SeatResult.Builder one, SeatResult.Builder other) {
    if (one.getForfeited() || other.getForfeited()) {
      return !one.getForfeited();
    }
    if (one.getDisqualified() || other.getDisqualified()) {
      return !one.getDisqualified();
    }
    return highestFirst(one, other) < 0;
  }

  private static int highestFirst(SeatResult.Builder one, SeatResult.Builder other) {
    int lead = one.getScore() - other.getScore();
    return lead == 0 ? breakTie(one, other) : -lead;
  }

  private static int lowestFirst(SeatResult.Builder one, SeatResult.Builder other) {
    int lead = one.getScore() - other.getScore();
    return lead == 0 ? breakTie(one, other) : lead;
  }

  /** Fewer cards first, and then fewer gem points. */
  private static int breakTie(SeatResult.Builder one, SeatResult.Builder other) {
    int moreCards = one.getTreasureSize() - other.getTreasureSize();
    return moreCards == 0 ? one.getGemPoints() - other.getGemPoints() : moreCards;
  }
}
