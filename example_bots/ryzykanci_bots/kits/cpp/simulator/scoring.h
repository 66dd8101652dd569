// Points, places and the winner.
#pragma once

#include <optional>

#include "simulator/state.h"

namespace ryzykanci::sim {

// What a pile is worth at the end of the game.
int score(const Pile& pile);
int gem_points(const Pile& pile);

// The arrays have 0 for a seat that the game lacks.
struct GameResult {
  // None when everyone is disqualified or has forfeited.
  std::optional<int> winner;
  // 1 + the number of seats placed ahead. Equal places are a draw.
  BySeat<int> places{};
  BySeat<int> scores{};
  Seats disqualified;
};

// Scores and places. Before the end, those of the treasure that is banked so far.
GameResult result(const State& state);

}  // namespace ryzykanci::sim
