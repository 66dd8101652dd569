// The table as one player sees it, and the way back from there to a whole game.
#pragma once

#include <optional>

#include "simulator/state.h"

namespace ryzykanci::sim {

struct Player {
  Row expedition;
  int hand_size = 0;
  int treasure_size = 0;
  bool active = false;
};

struct View {
  int seat = 0;
  int seat_count = 0;
  int round = 0;
  int turn_seat = 0;
  Pile hand;
  Pile treasure;
  BySeat<Player> players;
  Threats threats;
  Threats discarded_threats;
  Pile discards;
  int deck_size = 0;
  std::optional<Character> intimidated;
};

// What a seat may see of the table.
View view_of(const State& state, int seat);

// The name of a field in which they differ, or nullptr if they are equal.
const char* difference(const View& a, const View& b);

// A whole table that agrees with this view alone, in a game with these cards. All that the view
// does not show is dealt at random, the others' treasure too. Call `resume` to play on from it.
State fill_in(const View& view, const Pile& cards, Chance& chance);

}  // namespace ryzykanci::sim
