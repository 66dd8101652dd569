// Cards, scores and threats. The types come from proto/ryzykanci/v1/.
#pragma once

#include <vector>

#include "ryzykanci/v1/cards.pb.h"

namespace ryzykanci {

using namespace v1;

using Cards = std::vector<Card>;

// Protobuf keeps a list of cards as ints. This gives them their type: to_cards(view.hand()).
template <typename Numbers>
Cards to_cards(const Numbers& numbers) {
  Cards cards;
  cards.reserve(numbers.size());
  for (int number : numbers) cards.push_back(static_cast<Card>(number));
  return cards;
}

constexpr Character character(Card card) { return static_cast<Character>(card / 10); }
constexpr Symbol symbol(Card card) { return static_cast<Symbol>(card % 10); }

// What a pile is worth at the end of the game.
int score(const Cards& pile);

// Every equally likely loss, each from left to right: any pair for a Sandstorm, and otherwise just
// one loss, which may be empty. `position` is the left one of a Rope bridge's two.
std::vector<Cards> outcomes(Threat threat, const Cards& row, int position = 0);

}  // namespace ryzykanci
