// Characters, symbols and cards.
#pragma once

#include <array>
#include <cstdint>

#include "simulator/set.h"

namespace ryzykanci::sim {

// Each character is also a colour.
enum class Character : std::uint8_t {
  kReporter,
  kAdventurer,
  kGuide,
  kAeronaut,
  kProfessor,
  kCollector,
  kHunter
};
enum class Symbol : std::uint8_t {
  kOneGem,
  kTwoGems,
  kThreeGems,
  kAnkh,
  kChalice,
  kRing,
  kStatuette,
  kMap
};

constexpr auto kCharacters = Set<Character>::first(7);
constexpr auto kSymbols = Set<Symbol>::first(8);
constexpr std::array<Symbol, 4> kArtifacts{Symbol::kAnkh, Symbol::kChalice, Symbol::kRing,
                                           Symbol::kStatuette};

constexpr int kCardKinds = 56;
constexpr int kDeckSize = 63;

// A character with a symbol, made by make_card. Equal cards cannot be told apart.
enum class Card : std::uint8_t {};

// From 0 to kCardKinds - 1, for tables of your own.
constexpr int index_of(Card card) { return static_cast<int>(card); }

constexpr Card make_card(Character character, Symbol symbol) {
  return static_cast<Card>(8 * static_cast<int>(character) + static_cast<int>(symbol));
}
constexpr Character character(Card card) { return static_cast<Character>(index_of(card) / 8); }
constexpr Symbol symbol(Card card) { return static_cast<Symbol>(index_of(card) % 8); }

// A byte for each character, and in it a bit for each symbol.
using CardSet = Set<Card>;

constexpr CardSet cards_of(Character character) {
  return CardSet::from_bits(std::uint64_t{0xFF} << 8 * static_cast<int>(character));
}
constexpr CardSet cards_of(Symbol symbol) {
  return CardSet::from_bits(std::uint64_t{0x01010101010101} << static_cast<int>(symbol));
}

}  // namespace ryzykanci::sim
