// A whole game, with nothing hidden, stopped at a choice.
#pragma once

#include <array>
#include <optional>
#include <type_traits>

#include "simulator/move.h"

namespace ryzykanci::sim {

constexpr int kRounds = 3;

template <typename T>
using BySeat = std::array<T, kMaxSeats>;

// The choice that a game waits for.
struct Choice {
  Move::Kind kind{};
  // For kTakeBack and kSwapCards: where the Guide or the Aeronaut was played.
  Side side{};
  // For kReturnCard: what the Collector gave.
  Card gift{};
};

// It comes from new_game (apply.h) or from a bot's `sample`. Read the fields freely, and change
// them by `apply`. To set up a position by hand, fill them in and call `resume` (legal.h).
struct State {
  // A table with nothing on it.
  explicit State(int seats = 2) : seat_count(seats) {
    require(seats >= 2 && seats <= kMaxSeats, "a game has 2 to 5 players");
  }

  // The active seats, but for the one that chooses.
  Seats opponents() const { return active - Seats{seat}; }

  int seat_count;
  int round = 0;
  // Who chooses now.
  int seat = 0;
  // Whose turn it is: `seat`, unless that one is answering a Collector.
  int turn_seat = 0;
  bool is_over = true;
  Choice choice;
  std::optional<Character> intimidated;

  BySeat<Pile> hands;
  BySeat<Row> expeditions;
  BySeat<Pile> treasures;
  // Those who have not faced a threat in this round.
  Seats active;
  Seats forfeited;

  Deck deck;
  Pile discards;
  // Still open.
  Threats threats;
  // Used in this round.
  Threats faced_threats;
  // Used in earlier rounds and not shuffled back.
  Threats discarded_threats;
};

static_assert(std::is_trivially_copyable_v<State>);

}  // namespace ryzykanci::sim
