#include "simulator/piles.h"

namespace ryzykanci::sim {

Pile standard_deck() {
  Pile cards;
  for (Character character : kCharacters) {
    for (Symbol symbol : kSymbols) cards.add(make_card(character, symbol));
    cards.add(make_card(character, Symbol::kMap));
  }
  return cards;
}

bool Line::operator==(const Line& other) const {
  if (size() != other.size()) return false;
  for (int position = 0; position < size(); ++position) {
    if ((*this)[position] != other[position]) return false;
  }
  return true;
}

// Fisher and Yates's shuffle, from the front.
void Deck::shuffle_under(const Pile& pile, Chance& chance) {
  const int start = size();
  for (Card card : pile) put_under(card);
  for (int next = start; next < size() - 1; ++next) {
    const int other = next + chance.below(size() - next);
    const Card card = (*this)[other];
    put(other, (*this)[next]);
    put(next, card);
  }
}

}  // namespace ryzykanci::sim
