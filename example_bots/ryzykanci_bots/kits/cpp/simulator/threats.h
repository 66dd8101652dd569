// The twelve threats and what each takes.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "simulator/piles.h"

namespace ryzykanci::sim {

enum class Threat : std::uint8_t {
  kTrap,
  kSandstorm,
  kRopeBridge,
  kSwamp,
  kSpiderNest,
  kCollapsingTemple,
  kVolcano,
  kJaguar,
  kCrashLanding,
  kNative,
  kAvalanche,
  kStorm
};

using Threats = Set<Threat>;
constexpr Threats kThreats = Threats::first(12);

// By threat, the cards that it takes wherever they lie.
inline constexpr std::array<CardSet, kThreats.size()> kPrey{
    CardSet(),                                                  // Trap
    CardSet(),                                                  // Sandstorm
    CardSet(),                                                  // Rope bridge
    cards_of(Symbol::kChalice) | cards_of(Symbol::kStatuette),  // Swamp
    cards_of(Symbol::kRing) | cards_of(Symbol::kStatuette),     // Spider nest
    cards_of(Symbol::kChalice) | cards_of(Symbol::kAnkh),       // Collapsing temple
    cards_of(Symbol::kRing) | cards_of(Symbol::kAnkh),          // Volcano
    cards_of(Symbol::kMap),                                     // Jaguar
    cards_of(Symbol::kOneGem) | cards_of(Symbol::kTwoGems),     // Crash landing
    cards_of(Symbol::kOneGem) | cards_of(Symbol::kThreeGems),   // Native
    // Avalanche
    cards_of(Character::kAdventurer) | cards_of(Character::kCollector) |
        cards_of(Character::kHunter),
    // Storm
    cards_of(Character::kGuide) | cards_of(Character::kAeronaut) | cards_of(Character::kProfessor),
};

constexpr CardSet prey(Threat threat) { return kPrey.at(static_cast<int>(threat)); }

// The positions in a row that it takes. `position` is the left one of a Rope bridge's two.
// A Sandstorm's two are drawn at random, so the first two stand in for them here.
inline Set<int> losses(Threat threat, const Row& row, int position = 0) {
  if (row.size() >= 2) {
    if (threat == Threat::kTrap) return {0, row.size() - 1};
    if (threat == Threat::kSandstorm) return {0, 1};
    if (threat == Threat::kRopeBridge) {
      require(position >= 0 && position < row.size() - 1, "the row has no two neighbours there");
      return {position, position + 1};
    }
  }
  const CardSet hunted = prey(threat);
  std::uint64_t lost = 0;
  for (int i = 0; i < row.size(); ++i) lost |= std::uint64_t{hunted.contains(row[i])} << i;
  return Set<int>::from_bits(lost);
}

// So many of these threats, at random.
inline Threats draw_threats(Threats from, int count, Chance& chance) {
  std::array<Threat, kThreats.size()> left{};
  int size = 0;
  for (Threat threat : from& kThreats) left[size++] = threat;
  require(count <= size, "there are too few threats to draw");
  Threats drawn;
  for (int next = 0; next < count; ++next) {
    std::swap(left[next], left[next + chance.below(size - next)]);
    drawn.add(left[next]);
  }
  return drawn;
}

}  // namespace ryzykanci::sim
