#include "simulator/scoring.h"

#include <tuple>

namespace ryzykanci::sim {
namespace {

constexpr int kSetSize = 3;
constexpr int kSetBonus = 4;

// The seats that share the lowest key(seat).
template <typename Key>
Seats lowest(Seats seats, Key key) {
  Seats best;
  for (int seat : seats) {
    if (best.empty() || key(seat) < key(best.front())) best = Seats();
    if (best.empty() || key(seat) == key(best.front())) best.add(seat);
  }
  return best;
}

}  // namespace

int gem_points(const Pile& pile) {
  return pile.count(Symbol::kOneGem) + 2 * pile.count(Symbol::kTwoGems) +
         3 * pile.count(Symbol::kThreeGems);
}

int score(const Pile& pile) {
  int points = gem_points(pile);
  for (Symbol artifact : kArtifacts) {
    const int count = pile.count(artifact);
    points += count + count / kSetSize * kSetBonus;
  }
  for (Card map : pile.distinct() & cards_of(Symbol::kMap)) {
    points += pile.count(map) * pile.count(character(map));
  }
  return points;
}

GameResult result(const State& state) {
  const Seats seats = Seats::first(state.seat_count);
  GameResult result;
  BySeat<int> gems{};
  for (int seat : seats) {
    result.scores[seat] = score(state.treasures[seat]);
    gems[seat] = gem_points(state.treasures[seat]);
  }
  // Equal scores are parted by fewer cards, and then by fewer gem points.
  const auto high_first = [&](int seat) {
    return std::tuple(-result.scores[seat], state.treasures[seat].size(), gems[seat]);
  };
  const auto low_first = [&](int seat) {
    return std::tuple(result.scores[seat], state.treasures[seat].size(), gems[seat]);
  };

  Seats left = seats - state.forfeited;
  Seats leaders = lowest(left, high_first);
  while (leaders.size() > 1) {
    // Level leaders are out, and now the lowest score leads.
    result.disqualified = result.disqualified | leaders;
    left = left - leaders;
    leaders = lowest(left, low_first);
  }
  if (!leaders.empty()) result.winner = leaders.front();

  int placed = 0;
  const auto place_next = [&](Seats level) {
    for (int seat : level) result.places[seat] = placed + 1;
    placed += level.size();
    left = left - level;
  };
  place_next(leaders);
  while (!left.empty()) place_next(lowest(left, high_first));
  place_next(result.disqualified);
  place_next(seats & state.forfeited);
  return result;
}

}  // namespace ryzykanci::sim
