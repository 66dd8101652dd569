// What a player can choose.
#pragma once

#include <cstdint>

#include "simulator/threats.h"

namespace ryzykanci::sim {

// Make one with the functions below, which name the fields that each kind uses.
// Seats and positions count from 0.
struct Move {
  enum Kind : std::uint8_t {
    kPlayCard,
    kSwapHands,
    kTakeBack,
    kSwapCards,
    kBuryCard,
    kGiveCard,
    kReturnCard,
    kIntimidate,
    kFaceThreat
  };

  Kind kind{};
  Card card{};
  Side side{};
  Character character{};
  Threat threat{};
  int position = 0;
  int target_seat = 0;
  int target_position = 0;

  // Add a card to one end of your expedition. An empty one offers only the right.
  static Move play_card(Card card, Side side) { return {kPlayCard, card, side}; }

  // Adventurer: exchange whole hands.
  static Move swap_hands(int target_seat) {
    Move move{kSwapHands};
    move.target_seat = target_seat;
    return move;
  }

  // Guide: take a card of your expedition back into your hand.
  static Move take_back(int position) {
    Move move{kTakeBack};
    move.position = position;
    return move;
  }

  // Aeronaut: exchange a card of your expedition with a card of another.
  static Move swap_cards(int position, int target_seat, int target_position) {
    Move move{kSwapCards};
    move.position = position;
    move.target_seat = target_seat;
    move.target_position = target_position;
    return move;
  }

  // Professor: having drawn, put a card under the deck.
  static Move bury_card(Card card) { return {kBuryCard, card}; }

  // Collector: hand a card over.
  static Move give_card(int target_seat, Card card) {
    Move move{kGiveCard, card};
    move.target_seat = target_seat;
    return move;
  }

  // The Collector's target: hand back a card that you held before.
  static Move return_card(Card card) { return {kReturnCard, card}; }

  // Artifact Hunter: forbid everyone to play a character.
  static Move intimidate(Character character) {
    Move move{kIntimidate};
    move.character = character;
    return move;
  }

  // End your round. For a Rope bridge, `position` is the left one of the two cards to lose.
  static Move face_threat(Threat threat, int position = 0) {
    Move move{kFaceThreat};
    move.threat = threat;
    move.position = position;
    return move;
  }

  bool operator==(const Move& other) const {
    return kind == other.kind && card == other.card && side == other.side &&
           character == other.character && threat == other.threat && position == other.position &&
           target_seat == other.target_seat && target_position == other.target_position;
  }
  bool operator!=(const Move& other) const { return !(*this == other); }
};

}  // namespace ryzykanci::sim
