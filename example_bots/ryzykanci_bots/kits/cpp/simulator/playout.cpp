#include "simulator/playout.h"

namespace ryzykanci::sim {
namespace {

template <typename T>
inline T any_of(Set<T> set, Random& random) {
  return set.nth(random.below(set.size()));
}

inline Move any_play(const State& state, Random& random) {
  const CardSet cards = playable(state);
  const int lot = random.below(2 * cards.size());
  const bool is_right = (lot % 2) | state.expeditions[state.seat].empty();
  return Move::play_card(cards.nth(lot / 2), is_right ? Side::kRight : Side::kLeft);
}

inline Move any_swap(const State& state, Random& random) {
  const int position = any_of(played_before(state), random);
  int targets = 0;
  for (int seat : state.opponents()) targets += state.expeditions[seat].size();
  int lot = random.below(targets);
  for (int seat : state.opponents()) {
    if (lot < state.expeditions[seat].size()) return Move::swap_cards(position, seat, lot);
    lot -= state.expeditions[seat].size();
  }
  refuse("there is no card to swap with");
}

inline Move any_threat(const State& state, Random& random) {
  // The lots past the open threats are for the Rope bridge's later positions.
  const int open = state.threats.size();
  const int later = state.threats.contains(Threat::kRopeBridge) ? bridge_positions(state) - 1 : 0;
  const int lot = random.below(open + later);
  if (lot < open) return Move::face_threat(state.threats.nth(lot));
  return Move::face_threat(Threat::kRopeBridge, 1 + lot - open);
}

// A move is drawn field by field, which is quicker than listing them all.
inline Move any_move(const State& state, Random& random) {
  const CardSet hand = state.hands[state.seat].distinct();
  switch (state.choice.kind) {
    case Move::kPlayCard:
      return any_play(state, random);
    case Move::kSwapHands:
      return Move::swap_hands(any_of(state.opponents(), random));
    case Move::kTakeBack:
      return Move::take_back(any_of(played_before(state), random));
    case Move::kSwapCards:
      return any_swap(state, random);
    case Move::kBuryCard:
      return Move::bury_card(any_of(hand, random));
    case Move::kGiveCard: {
      const int target = any_of(state.opponents(), random);
      return Move::give_card(target, any_of(hand, random));
    }
    case Move::kReturnCard:
      return Move::return_card(any_of(returnable(state), random));
    case Move::kIntimidate:  // They are the first six characters.
      return Move::intimidate(static_cast<Character>(random.below(kIntimidable.size())));
    case Move::kFaceThreat:
      return any_threat(state, random);
  }
  refuse("there is no legal move");
}

}  // namespace

Move random_move(const State& state, Random& random) {
  require(!state.is_over, "there is no legal move");
  return any_move(state, random);
}

// As one function, with all that it calls inlined, this is much quicker.
#ifdef __GNUC__
[[gnu::flatten]]
#endif
void play_out_randomly(State& state, int last_round, Random& random) {
  while (!state.is_over && state.round <= last_round) {
    // Half of all moves play a card, and they are quicker by a path of their own.
    if (state.choice.kind == Move::kPlayCard) {
      steps::apply_legal(state, any_play(state, random), random);
    } else {
      steps::apply_legal(state, any_move(state, random), random);
    }
  }
}

}  // namespace ryzykanci::sim
