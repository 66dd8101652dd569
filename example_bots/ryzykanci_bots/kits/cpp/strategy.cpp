// Your bot. Edit `choose`.
//
// A move is a play_card, swap_hands, take_back, swap_cards, bury_card, give_card, return_card,
// intimidate or face_threat: see proto/ryzykanci/v1/game.proto. Helpers: character(card),
// symbol(card), score(pile), outcomes(threat, row) and to_cards(list). To remember things, override
// on_start(), on_event(event) and on_end(result). time_left() has the time left for this move.
// To look ahead, sample(view, moves) gives a whole game: see "The simulator" in README.md.

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "kit/bot.h"

using namespace ryzykanci;

namespace {

// Our mean score after facing a threat with this row.
double score_after(const View& view, const Cards& row, Threat threat, int position = 0) {
  const std::vector<Cards> losses = outcomes(threat, row, position);
  double total = 0;
  for (const Cards& lost : losses) {
    Cards pile = to_cards(view.treasure());
    pile.insert(pile.end(), row.begin(), row.end());
    for (Card card : lost) pile.erase(std::find(pile.begin(), pile.end(), card));
    total += score(pile);
  }
  return total / static_cast<double>(losses.size());
}

// Our score if the round ended after this move. Characters' effects are left to chance.
double value(const View& view, const Move& move) {
  Cards row = to_cards(view.players(view.seat()).expedition());
  if (move.has_face_threat()) {
    return score_after(view, row, move.face_threat().threat(), move.face_threat().position());
  }
  double best = 0;
  if (move.has_play_card()) {
    const PlayCard& play = move.play_card();
    row.insert(play.side() == SIDE_LEFT ? row.begin() : row.end(), play.card());
    for (int threat : view.threats()) {
      best = std::max(best, score_after(view, row, static_cast<Threat>(threat)));
    }
  }
  return best;
}

// Each game gets an object of its own, so keep what you remember in members, not in globals.
class Strategy : public Bot {
 public:
  // Returns an index into `moves`: two or more, all of one kind.
  int choose(const View& view, const Moves& moves) override {
    std::vector<double> values;
    for (const Move& move : moves) values.push_back(value(view, move));
    const double best = *std::max_element(values.begin(), values.end());
    if (best > 0) {
      note("hoping for " + std::to_string(std::lround(best)) + " points, with " +
           std::to_string(cards_lost_) + " cards lost so far");
    }

    std::vector<int> candidates;
    for (int i = 0; i < moves.size(); ++i) {
      if (values[i] == best) candidates.push_back(i);
    }
    return candidates[rng()() % candidates.size()];
  }

  void on_event(const Event& event) override {
    if (event.has_expedition_ended() && event.expedition_ended().seat() == seat()) {
      cards_lost_ += event.expedition_ended().lost_size();
    }
  }

 private:
  int cards_lost_ = 0;
};

}  // namespace

std::unique_ptr<Bot> make_bot() { return std::make_unique<Strategy>(); }
