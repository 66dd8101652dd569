// Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
// the round out, and keep the move that does best on average.
//
// Edit `policy`, which is how everyone is imagined to play, and `promise`, which values a treasure.
// It uses its clock, unless PLAYOUTS is set. bot.toml describes that and its other parameters.

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kit/bot.h"

using namespace ryzykanci;

namespace {

// The part of the clock that is left unused.
constexpr double kSpare = 0.2;

// One of bot.toml's parameters. A unit test gets the fallback.
double parameter(const char* name, double fallback) noexcept {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtod(text, nullptr) : fallback;
}

const double kMaps = parameter("MAPS", 0.6);
const double kArtifacts = parameter("ARTIFACTS", 1);

// About how many points a card adds to a treasure.
inline double worth(sim::Card card, const sim::Pile& treasure) {
  static constexpr std::array kByArtifactsHeld{1.5, 2.0, 4.0};
  switch (sim::symbol(card)) {
    case sim::Symbol::kOneGem:
      return 1;
    case sim::Symbol::kTwoGems:
      return 2;
    case sim::Symbol::kThreeGems:
      return 3;
    case sim::Symbol::kMap:
      return 2 + treasure.count(sim::character(card));
    default:
      return kByArtifactsHeld[treasure.count(sim::symbol(card)) % 3];
  }
}

// How much the seat in turn likes a move. Everyone makes the one that they like most.
inline double policy(const sim::State& state, const sim::Move& move) {
  const sim::Row& row = state.expeditions[state.seat];
  const sim::Pile& treasure = state.treasures[state.seat];
  switch (move.kind) {
    case sim::Move::kPlayCard:
      return worth(move.card, treasure);
    case sim::Move::kSwapHands:
      return state.hands[move.target_seat].size();
    case sim::Move::kTakeBack:
      return -worth(row[move.position], treasure);
    case sim::Move::kSwapCards:
      return worth(state.expeditions[move.target_seat][move.target_position], treasure) -
             worth(row[move.position], treasure);
    case sim::Move::kBuryCard:
    case sim::Move::kGiveCard:
    case sim::Move::kReturnCard:
      return row.has(sim::character(move.card)) ? 0 : -worth(move.card, treasure);
    case sim::Move::kIntimidate:
      return row.has(move.character) ? 1 : 0;
    case sim::Move::kFaceThreat: {
      double lost = 0;
      for (int i : sim::losses(move.threat, row, move.position)) lost += worth(row[i], treasure);
      return -lost;
    }
  }
  return 0;
}

// A treasure's score after this round, and a guess at what its maps and odd artifacts will add.
double promise(const sim::Pile& treasure, int round) {
  static constexpr std::array kByOddArtifacts{0.0, 0.5, 1.3};
  double later = kMaps * treasure.count(sim::Symbol::kMap);
  for (sim::Symbol kind : sim::kArtifacts) {
    later += kArtifacts * kByOddArtifacts[treasure.count(kind) % 3];
  }
  return sim::score(treasure) + (sim::kRounds - round) * later;
}

// Plays the round out: how far is the mover then ahead of the others' mean?
double lead_after(const sim::Move& move, const sim::State& world, sim::Random dice) {
  sim::State state = world;
  sim::apply(state, move, dice);
  // A lambda gets inlined, where a plain `policy` would be called through a pointer.
  sim::play_out(state, world.round, dice, [](auto& now, auto& next) { return policy(now, next); });
  double others = 0;
  for (int seat = 0; seat < state.seat_count; ++seat) {
    if (seat != world.seat) others += promise(state.treasures[seat], world.round);
  }
  return promise(state.treasures[world.seat], world.round) - others / (state.seat_count - 1);
}

// PLAYOUTS, or 0 to use the clock.
long long fixed_playouts() {
  const char* variable = std::getenv("PLAYOUTS");
  const std::string text = variable != nullptr ? variable : "";
  long long count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (!text.empty() && (error != std::errc() || *end != '\0' || count < 0)) {
    throw std::invalid_argument("PLAYOUTS must be a whole number, not: " + text);
  }
  return count;
}

class Strategy : public Bot {
 public:
  // Returns an index into `moves`: two or more, all of one kind.
  int choose(const View& view, const Moves& moves) override {
    const auto spare = time_left() * kSpare;
    std::vector<double> totals(moves.size());
    long long worlds = 0;
    do {
      // Every move gets the same world and the same dice, so that luck cancels out.
      const sim::State world = sample(view, moves);
      const sim::Random dice(rng()());
      for (int i = 0; i < moves.size(); ++i) totals[i] += lead_after(to_sim(moves[i]), world, dice);
      ++worlds;
    } while (playouts_ > 0 ? worlds * moves.size() < playouts_ : time_left() > spare);

    const auto best = std::max_element(totals.begin(), totals.end());
    char text[80];
    std::snprintf(text, sizeof text, "%lld worlds: a lead of %+.1f", worlds,
                  *best / static_cast<double>(worlds));
    note(text);
    return static_cast<int>(best - totals.begin());
  }

 private:
  const long long playouts_ = fixed_playouts();
};

}  // namespace

std::unique_ptr<Bot> make_bot() { return std::make_unique<Strategy>(); }
