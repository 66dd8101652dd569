// Where the cards of the hands and the deck can be, for somebody who has not seen them all.
//
// Whenever cards are mixed out of sight (a shuffle, or a hidden card leaving a hand), they go into
// a *bag*, and each is replaced by a *share*: one of that bag's things, we do not know which. Bags
// may hold shares of earlier bags. A card that shows itself is traced back through them and taken
// out. If it can have come by several ways, each way is a layout of its own, weighted by how likely
// it is.
#pragma once

#include <optional>
#include <vector>

#include "simulator/state.h"

namespace ryzykanci::sim {

// Each is index_of(card), or kFirstShare plus the number of a bag.
using Slots = std::vector<int>;
constexpr int kFirstShare = kCardKinds;

// One way in which the hidden cards can lie. Hands and bags are sorted.
struct Layout {
  BySeat<Slots> hands;
  // Top first.
  Slots deck;
  std::vector<Slots> bags;
  double weight = 1;
};

// Keeps the `limit` likeliest layouts. The cards outside the bags are the same in all of them.
class Unseen {
 public:
  explicit Unseen(int limit) : limit_(limit) {}

  int limit() const { return limit_; }
  // False once a layout has been dropped for the limit.
  bool is_complete() const { return is_complete_; }

  std::vector<std::optional<Card>> known_hand(int seat) const;
  std::vector<std::optional<Card>> known_deck() const;
  bool is_known(int seat) const;

  // Fills the empty hands and deck of a state, with a card drawn for each share.
  void deal(State& state, Random& random) const;

  // What can happen. Each throws an Error if no layout allows it.
  void shuffle_under(const Pile& cards);
  void draw(int seat, std::optional<Card> card);
  void bury(int seat, std::optional<Card> card);
  void add(int seat, Card card);
  // This card comes out of the hand, face up.
  void remove(int seat, Card card);
  // The whole hand is seen, and stays.
  void show(int seat, const Pile& cards);
  void swap_hands(int one, int other);
  // Each gives the other a hidden card that it held before.
  void trade(int one, int other);

  // Makes the things in a hand all alike, so that the first can stand for any.
  void mix(int seat);
  // Lets the layouts merge that differ only by the way in which a share came.
  void tidy();

 private:
  // Merges equal layouts, and applies the limit.
  void keep(std::vector<Layout> layouts);

  std::vector<Layout> layouts_{Layout()};
  int limit_;
  bool is_complete_ = true;
};

}  // namespace ryzykanci::sim
