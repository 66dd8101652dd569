#include "simulator/text.h"

#include <initializer_list>

namespace ryzykanci::sim {
namespace {

template <typename Enum>
std::string name(Enum member, std::initializer_list<const char*> names) {
  const auto index = static_cast<std::size_t>(member);
  return index < names.size() ? names.begin()[index] : "?";
}

// Such as "take_back(2)".
std::string call(std::string text, std::initializer_list<std::string> arguments) {
  const char* before = "(";
  for (const std::string& argument : arguments) {
    text.append(before).append(argument);
    before = ", ";
  }
  return text + ')';
}

}  // namespace

std::string to_string(Character character) {
  return name(character,
              {"Reporter", "Adventurer", "Guide", "Aeronaut", "Professor", "Collector", "Hunter"});
}

std::string to_string(Symbol symbol) {
  return name(symbol,
              {"one gem", "two gems", "three gems", "ankh", "chalice", "ring", "statuette", "map"});
}

std::string to_string(Card card) {
  return to_string(character(card)) + ' ' + to_string(symbol(card));
}

std::string to_string(Threat threat) {
  return name(threat,
              {"Trap", "Sandstorm", "Rope bridge", "Swamp", "Spider nest", "Collapsing temple",
               "Volcano", "Jaguar", "Crash landing", "Native", "Avalanche", "Storm"});
}

std::string to_string(const Move& move) {
  const std::string card = to_string(move.card);
  const std::string position = std::to_string(move.position);
  const std::string target_seat = std::to_string(move.target_seat);
  switch (move.kind) {
    case Move::kPlayCard:
      return call("play_card", {card, name(move.side, {"left", "right"})});
    case Move::kSwapHands:
      return call("swap_hands", {target_seat});
    case Move::kTakeBack:
      return call("take_back", {position});
    case Move::kSwapCards:
      return call("swap_cards", {position, target_seat, std::to_string(move.target_position)});
    case Move::kBuryCard:
      return call("bury_card", {card});
    case Move::kGiveCard:
      return call("give_card", {target_seat, card});
    case Move::kReturnCard:
      return call("return_card", {card});
    case Move::kIntimidate:
      return call("intimidate", {to_string(move.character)});
    case Move::kFaceThreat:
      return call("face_threat", {to_string(move.threat), position});
  }
  return "a move of no kind";
}

}  // namespace ryzykanci::sim
