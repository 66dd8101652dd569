#include "simulator/legal.h"

#include "simulator/text.h"

namespace ryzykanci::sim {

std::vector<Move> legal_moves(const State& state) {
  std::vector<Move> moves;
  moves.reserve(16);
  for_each_move(state, [&](const Move& move) { moves.push_back(move); });
  return moves;
}

bool is_legal(const State& state, const Move& move) {
  bool found = false;
  for_each_move(state, [&](const Move& legal) { found |= legal == move; });
  return found;
}

void refuse(const Move& illegal) { throw Error(to_string(illegal) + " is not legal now"); }

void resume(State& state, const std::vector<Move>& moves) {
  require(!moves.empty(), "a decision has at least one move");
  require((state.active - Seats::first(state.seat_count)).empty(),
          "an active seat is not at the table");
  require(state.active.contains(state.seat) && state.active.contains(state.turn_seat),
          "the seat in turn is not in the round");
  require(state.round >= 1 && state.round <= kRounds, "a game has rounds 1 to 3");
  require(state.threats.size() >= state.active.size(),
          "there are fewer open threats than active players");
  const Move::Kind kind = moves.front().kind;
  require((state.seat != state.turn_seat) == (kind == Move::kReturnCard),
          "a seat chooses out of turn when it answers a Collector, and only then");
  const bool may_be_empty = kind == Move::kFaceThreat || kind == Move::kReturnCard;
  for (int seat : state.active) {
    require(!state.hands[seat].empty() || (may_be_empty && seat == state.turn_seat),
            "a player who is still in the round has no cards");
  }

  // Of the choices that offer all these moves, take the one that offers the fewest others.
  State trial = state;
  trial.is_over = false;
  std::optional<Choice> best;
  int fewest = 0;
  Move stray = moves.front();
  const auto consider = [&](Choice choice) {
    trial.choice = choice;
    for (const Move& move : moves) {
      if (is_legal(trial, move)) continue;
      stray = move;
      return;
    }
    int count = 0;
    for_each_move(trial, [&](const Move&) { ++count; });
    if (!best || count < fewest) {
      best = choice;
      fewest = count;
    }
  };
  if (kind == Move::kReturnCard) {
    for (Card gift : state.hands[state.seat].distinct()) consider({kind, {}, gift});
  } else if (kind == Move::kTakeBack || kind == Move::kSwapCards) {
    for (Side side : {Side::kLeft, Side::kRight}) consider({kind, side});
  } else {
    consider({kind});
  }
  if (!best) refuse(stray);
  state.choice = *best;
  state.is_over = false;
}

}  // namespace ryzykanci::sim
