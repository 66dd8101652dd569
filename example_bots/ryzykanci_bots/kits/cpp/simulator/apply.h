// Starting a game and making moves.
#pragma once

#include "simulator/legal.h"

namespace ryzykanci::sim {

// `cards` must be nine of each character, as standard_deck() is.
State new_game(int seat_count, const Pile& cards, Chance& chance);

// Makes a move and goes on to the next choice. An illegal one throws an Error and changes nothing.
void apply(State& state, const Move& move, Chance& chance);

// The parts of a move, which check nothing. What most moves need is inline, for playouts' speed.
namespace steps {

void check_deck(const Pile& cards);
// All of a round's start but the deal.
void open_round(State& state, Threats threats);
// The seat in turn shares out its row and leaves the round, which may end.
void face_threat(State& state, Threat threat, int position, Chance& chance);
// The seat has faced this threat, and its row has been shared out.
void retire(State& state, int seat, Threat threat);

inline void start_turn(State& state, int seat) {
  state.seat = state.turn_seat = seat;
  state.choice.kind = Move::kPlayCard;
  if (playable(state).empty()) {
    state.discards.add_all(state.hands[seat]);
    state.hands[seat] = Pile();
    state.choice.kind = Move::kFaceThreat;
  }
}

inline void end_turn(State& state) { start_turn(state, state.active.after(state.turn_seat)); }

inline bool an_opponent_has_a_row(const State& state) {
  bool found = false;
  for (int seat : state.opponents()) found |= !state.expeditions[seat].empty();
  return found;
}

// Returns whether a choice follows in this turn.
inline bool play_card(State& state, Card card, Side side) {
  Pile& hand = state.hands[state.seat];
  Row& row = state.expeditions[state.seat];
  hand.remove(card);
  row.add(card, side);

  const auto ask = [&](Move::Kind kind) {
    state.choice = {kind, side};
    return true;
  };
  if (hand.empty()) return ask(Move::kFaceThreat);
  switch (character(card)) {
    case Character::kReporter:
      return false;
    case Character::kAdventurer:
      return !state.opponents().empty() && ask(Move::kSwapHands);
    case Character::kGuide:
      return row.size() > 1 && ask(Move::kTakeBack);
    case Character::kAeronaut:
      return row.size() > 1 && an_opponent_has_a_row(state) && ask(Move::kSwapCards);
    case Character::kProfessor:
      if (state.deck.empty()) return false;
      hand.add(state.deck.draw());
      return ask(Move::kBuryCard);
    case Character::kCollector:
      return !state.opponents().empty() && ask(Move::kGiveCard);
    case Character::kHunter:
      return ask(Move::kIntimidate);
  }
  return false;
}

inline void swap_cards(Row& mine, int position, Row& theirs, int target_position) {
  mine.replace(position, theirs.replace(target_position, mine[position]));
}

// `apply`, for a move that is known to be legal.
inline void apply_legal(State& state, const Move& move, Chance& chance) {
  Pile& hand = state.hands[state.seat];
  Row& row = state.expeditions[state.seat];
  switch (move.kind) {
    case Move::kPlayCard:
      if (play_card(state, move.card, move.side)) return;
      break;
    case Move::kSwapHands:
      std::swap(hand, state.hands[move.target_seat]);
      break;
    case Move::kTakeBack:
      hand.add(row.remove(move.position));
      break;
    case Move::kSwapCards:
      swap_cards(row, move.position, state.expeditions[move.target_seat], move.target_position);
      break;
    case Move::kBuryCard:
      hand.remove(move.card);
      state.deck.put_under(move.card);
      break;
    case Move::kGiveCard:
      hand.remove(move.card);
      state.hands[move.target_seat].add(move.card);
      state.seat = move.target_seat;
      state.choice = {Move::kReturnCard, {}, move.card};
      return;
    case Move::kReturnCard:
      hand.remove(move.card);
      state.hands[state.turn_seat].add(move.card);
      break;
    case Move::kIntimidate:
      state.intimidated = move.character;
      break;
    case Move::kFaceThreat:
      return face_threat(state, move.threat, move.position, chance);
  }
  end_turn(state);
}

}  // namespace steps
}  // namespace ryzykanci::sim
