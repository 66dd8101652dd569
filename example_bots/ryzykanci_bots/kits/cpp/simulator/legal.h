// The legal moves of each kind of choice.
#pragma once

#include <vector>

#include "simulator/state.h"

namespace ryzykanci::sim {

// One or more, all of one kind, in the referee's order. None once the game is over.
std::vector<Move> legal_moves(const State& state);

bool is_legal(const State& state, const Move& move);
// Throws an Error that names the move.
[[noreturn]] void refuse(const Move& illegal);

// Makes a position wait for the choice that offers these moves.
void resume(State& state, const std::vector<Move>& moves);

// Everyone but the Artifact Hunter.
constexpr auto kIntimidable = kCharacters - Set<Character>{Character::kHunter};

// The cards that the seat in turn may play.
inline CardSet playable(const State& state) {
  const CardSet intimidated = state.intimidated ? cards_of(*state.intimidated) : CardSet{};
  return state.hands[state.seat].distinct() - state.expeditions[state.seat].barred() - intimidated;
}

// The cards that the Collector's target may hand back: not the gift, unless it held a twin.
inline CardSet returnable(const State& state) {
  const Pile& hand = state.hands[state.seat];
  const Card gift = state.choice.gift;
  return hand.count(gift) > 1 ? hand.distinct() : hand.distinct() - CardSet{gift};
}

// The positions of the whole row but the card that was just played.
inline Set<int> played_before(const State& state) {
  const int size = state.expeditions[state.seat].size();
  const int just_played = (size - 1) * (state.choice.side == Side::kRight);
  return Set<int>::first(size) - Set<int>{just_played};
}

// In how many places the seat in turn can let a Rope bridge break.
inline int bridge_positions(const State& state) {
  const int size = state.expeditions[state.seat].size();
  return size > 2 ? size - 1 : 1;
}

// Calls visit(move) with each legal move, without making a list of them.
template <typename Visit>
void for_each_move(const State& state, Visit&& visit) {
  if (state.is_over) return;
  const CardSet hand = state.hands[state.seat].distinct();
  switch (state.choice.kind) {
    case Move::kPlayCard:
      for (Card card : playable(state)) {
        if (!state.expeditions[state.seat].empty()) visit(Move::play_card(card, Side::kLeft));
        visit(Move::play_card(card, Side::kRight));
      }
      break;
    case Move::kSwapHands:
      for (int target : state.opponents()) visit(Move::swap_hands(target));
      break;
    case Move::kTakeBack:
      for (int position : played_before(state)) visit(Move::take_back(position));
      break;
    case Move::kSwapCards:
      for (int position : played_before(state)) {
        for (int target : state.opponents()) {
          for (int theirs = 0; theirs < state.expeditions[target].size(); ++theirs) {
            visit(Move::swap_cards(position, target, theirs));
          }
        }
      }
      break;
    case Move::kBuryCard:
      for (Card card : hand) visit(Move::bury_card(card));
      break;
    case Move::kGiveCard:
      for (int target : state.opponents()) {
        for (Card card : hand) visit(Move::give_card(target, card));
      }
      break;
    case Move::kReturnCard:
      for (Card card : returnable(state)) visit(Move::return_card(card));
      break;
    case Move::kIntimidate:
      for (Character character : kIntimidable) visit(Move::intimidate(character));
      break;
    case Move::kFaceThreat:
      for (Threat threat : state.threats) {
        const int positions = threat == Threat::kRopeBridge ? bridge_positions(state) : 1;
        for (int position = 0; position < positions; ++position) {
          visit(Move::face_threat(threat, position));
        }
      }
      break;
  }
}

}  // namespace ryzykanci::sim
