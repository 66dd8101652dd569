#include "kit/rules.h"

#include <array>
#include <stdexcept>
#include <string>

namespace ryzykanci {
namespace {

constexpr int kSetSize = 3;
constexpr int kSetBonus = 4;

bool preys_on(Threat threat, Card card) {
  const Symbol s = symbol(card);
  const Character c = character(card);
  switch (threat) {
    case THREAT_SWAMP:
      return s == SYMBOL_CHALICE || s == SYMBOL_STATUETTE;
    case THREAT_SPIDER_NEST:
      return s == SYMBOL_RING || s == SYMBOL_STATUETTE;
    case THREAT_COLLAPSING_TEMPLE:
      return s == SYMBOL_CHALICE || s == SYMBOL_ANKH;
    case THREAT_VOLCANO:
      return s == SYMBOL_RING || s == SYMBOL_ANKH;
    case THREAT_JAGUAR:
      return s == SYMBOL_MAP;
    case THREAT_CRASH_LANDING:
      return s == SYMBOL_ONE_GEM || s == SYMBOL_TWO_GEMS;
    case THREAT_NATIVE:
      return s == SYMBOL_ONE_GEM || s == SYMBOL_THREE_GEMS;
    case THREAT_AVALANCHE:
      return c == CHARACTER_ADVENTURER || c == CHARACTER_COLLECTOR || c == CHARACTER_HUNTER;
    case THREAT_STORM:
      return c == CHARACTER_GUIDE || c == CHARACTER_AERONAUT || c == CHARACTER_PROFESSOR;
    default:
      return false;
  }
}

}  // namespace

int score(const Cards& pile) {
  std::array<int, Character_ARRAYSIZE> by_character{};
  for (Card card : pile) ++by_character.at(character(card));

  std::array<int, Symbol_ARRAYSIZE> by_symbol{};
  int points = 0;
  for (Card card : pile) {
    const Symbol s = symbol(card);
    if (s <= SYMBOL_THREE_GEMS) {
      points += s;
    } else if (s == SYMBOL_MAP) {
      points += by_character[character(card)];
    } else {
      points += ++by_symbol.at(s) % kSetSize == 0 ? 1 + kSetBonus : 1;
    }
  }
  return points;
}

std::vector<Cards> outcomes(Threat threat, const Cards& row, int position) {
  const int size = static_cast<int>(row.size());
  if (size >= 2 && threat == THREAT_TRAP) return {Cards{row.front(), row.back()}};
  if (size >= 2 && threat == THREAT_ROPE_BRIDGE) {
    if (position < 0 || position >= size - 1) {
      throw std::out_of_range("this row has no two neighbours at position " +
                              std::to_string(position));
    }
    return {Cards{row[position], row[position + 1]}};
  }
  if (size >= 2 && threat == THREAT_SANDSTORM) {
    std::vector<Cards> pairs;
    for (int left = 0; left < size; ++left) {
      for (int right = left + 1; right < size; ++right) pairs.push_back({row[left], row[right]});
    }
    return pairs;
  }
  Cards lost;
  for (Card card : row) {
    if (preys_on(threat, card)) lost.push_back(card);
  }
  return {lost};
}

}  // namespace ryzykanci
