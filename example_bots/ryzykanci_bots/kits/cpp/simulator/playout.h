// Playing on to the end of a round.
#pragma once

#include "simulator/apply.h"

namespace ryzykanci::sim {

// Each legal move is as likely. It throws once the game is over.
Move random_move(const State& state, Random& random);

// Until `last_round` is over, everyone makes random moves.
void play_out_randomly(State& state, int last_round, Random& random);

// The first of the legal moves with the highest policy(state, move), which is any number.
// It throws once the game is over.
template <typename Policy>
Move best_move(const State& state, Policy&& policy) {
  Move best;
  decltype(policy(state, best)) highest{};
  bool found = false;
  for_each_move(state, [&](const Move& move) {
    const auto value = policy(state, move);
    if (!found || value > highest) {
      best = move;
      highest = value;
      found = true;
    }
  });
  require(found, "there is no legal move");
  return best;
}

// Until `last_round` is over, everyone makes the move that `policy` values most.
template <typename Policy>
void play_out(State& state, int last_round, Chance& chance, Policy&& policy) {
  while (!state.is_over && state.round <= last_round) {
    steps::apply_legal(state, best_move(state, policy), chance);
  }
}

}  // namespace ryzykanci::sim
