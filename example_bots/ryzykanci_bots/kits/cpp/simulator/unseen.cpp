#include "simulator/unseen.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace ryzykanci::sim {
namespace {

bool is_share(int slot) { return slot >= kFirstShare; }

// Whether these sorted things are all shares of one bag.
bool is_one_share(const Slots& slots) {
  return !slots.empty() && is_share(slots.front()) && slots.front() == slots.back();
}

void insert_sorted(Slots& slots, int slot) {
  slots.insert(std::upper_bound(slots.begin(), slots.end(), slot), slot);
}

int take_first(Slots& slots) {
  require(!slots.empty(), "a card came from an empty hand or deck");
  const int first = slots.front();
  slots.erase(slots.begin());
  return first;
}

void erase_one(Slots& slots, int slot) { slots.erase(std::find(slots.begin(), slots.end(), slot)); }

// Puts these things into a new bag, and returns as many shares of it.
Slots into_bag(Layout& layout, Slots things) {
  Slots shares(things.size(), kFirstShare + static_cast<int>(layout.bags.size()));
  layout.bags.push_back(std::move(things));
  return shares;
}

std::vector<std::optional<Card>> faces(const Slots& slots) {
  std::vector<std::optional<Card>> cards(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!is_share(slots[i])) cards[i] = static_cast<Card>(slots[i]);
  }
  return cards;
}

// One way for a slot to hold a card: the layout with the card taken out of the bags, and weighted.
struct Way {
  int slot;
  Layout layout;
};

// Each way for one of these sorted slots to hold the card.
std::vector<Way> ways_out(const Layout& layout, Card card, const Slots& slots) {
  const auto part = [&](int slot) {
    return static_cast<double>(std::count(slots.begin(), slots.end(), slot)) /
           static_cast<double>(slots.size());
  };
  std::vector<Way> ways;
  if (std::binary_search(slots.begin(), slots.end(), index_of(card))) {
    // If it was really its twin, the same cards are left.
    ways.push_back({index_of(card), layout});
    ways.back().layout.weight *= part(index_of(card));
    return ways;
  }
  int previous = 0;
  for (int slot : slots) {
    if (!is_share(slot) || slot == std::exchange(previous, slot)) continue;
    const int bag = slot - kFirstShare;
    for (Way& way : ways_out(layout, card, layout.bags[bag])) {
      erase_one(way.layout.bags[bag], way.slot);
      way.layout.weight *= part(slot);
      ways.push_back({slot, std::move(way.layout)});
    }
  }
  return ways;
}

const Layout& any_by_weight(const std::vector<Layout>& layouts, Random& random) {
  constexpr int kSteps = 1 << 30;
  double total = 0;
  for (const Layout& layout : layouts) total += layout.weight;
  double lot = total * random.below(kSteps) / kSteps;
  for (const Layout& layout : layouts) {
    lot -= layout.weight;
    if (lot < 0) return layout;
  }
  return layouts.front();
}

struct ByCards {
  bool operator()(const Layout* a, const Layout* b) const {
    return std::tie(a->hands, a->deck, a->bags) < std::tie(b->hands, b->deck, b->bags);
  }
};

}  // namespace

std::vector<std::optional<Card>> Unseen::known_hand(int seat) const {
  return faces(layouts_.front().hands[seat]);
}

std::vector<std::optional<Card>> Unseen::known_deck() const { return faces(layouts_.front().deck); }

bool Unseen::is_known(int seat) const {
  const Slots& hand = layouts_.front().hands[seat];
  return hand.empty() || !is_share(hand.back());
}

void Unseen::deal(State& state, Random& random) const {
  const Layout& layout = any_by_weight(layouts_, random);
  // The bags lie end to end in `cards`. Each Rest is what is left of one.
  struct Rest {
    int start;
    int size;
  };
  std::vector<Card> cards;
  std::vector<Rest> rests;
  cards.reserve(256);
  rests.reserve(layout.bags.size());
  const auto take = [&](int slot) {
    if (!is_share(slot)) return static_cast<Card>(slot);
    Rest& rest = rests[slot - kFirstShare];
    const int index = rest.start + random.below(rest.size);
    return std::exchange(cards[index], cards[rest.start + --rest.size]);
  };
  for (const Slots& bag : layout.bags) {
    rests.push_back({static_cast<int>(cards.size()), static_cast<int>(bag.size())});
    for (int slot : bag) cards.push_back(take(slot));
  }
  for (int seat = 0; seat < state.seat_count; ++seat) {
    for (int slot : layout.hands[seat]) state.hands[seat].add(take(slot));
  }
  for (int slot : layout.deck) state.deck.put_under(take(slot));
}

void Unseen::shuffle_under(const Pile& cards) {
  Slots things;
  for (Card card : cards) things.push_back(index_of(card));
  for (Layout& layout : layouts_) {
    for (int share : into_bag(layout, things)) layout.deck.push_back(share);
  }
}

void Unseen::draw(int seat, std::optional<Card> card) {
  if (!card) {
    for (Layout& layout : layouts_) insert_sorted(layout.hands[seat], take_first(layout.deck));
    return;
  }
  std::vector<Layout> found;
  for (Layout& layout : layouts_) {
    const Slots top{take_first(layout.deck)};
    for (Way& way : ways_out(layout, *card, top)) found.push_back(std::move(way.layout));
  }
  keep(std::move(found));
  add(seat, *card);
}

void Unseen::bury(int seat, std::optional<Card> card) {
  if (card) {
    remove(seat, *card);
    for (Layout& layout : layouts_) layout.deck.push_back(index_of(*card));
  } else {
    mix(seat);
    for (Layout& layout : layouts_) layout.deck.push_back(take_first(layout.hands[seat]));
  }
}

void Unseen::add(int seat, Card card) {
  for (Layout& layout : layouts_) insert_sorted(layout.hands[seat], index_of(card));
}

void Unseen::remove(int seat, Card card) {
  std::vector<Layout> found;
  for (const Layout& layout : layouts_) {
    for (Way& way : ways_out(layout, card, layout.hands[seat])) {
      erase_one(way.layout.hands[seat], way.slot);
      found.push_back(std::move(way.layout));
    }
  }
  keep(std::move(found));
}

void Unseen::show(int seat, const Pile& cards) {
  for (Card card : cards) remove(seat, card);
  require(layouts_.front().hands[seat].empty(), "a hand was shown with too few cards");
  for (Card card : cards) add(seat, card);
}

void Unseen::swap_hands(int one, int other) {
  for (Layout& layout : layouts_) layout.hands[one].swap(layout.hands[other]);
}

void Unseen::trade(int one, int other) {
  mix(one);
  mix(other);
  for (Layout& layout : layouts_) {
    const int given = take_first(layout.hands[one]);
    const int returned = take_first(layout.hands[other]);
    insert_sorted(layout.hands[other], given);
    insert_sorted(layout.hands[one], returned);
  }
}

void Unseen::mix(int seat) {
  for (Layout& layout : layouts_) {
    Slots& hand = layout.hands[seat];
    if (is_one_share(hand)) {
      layout.bags.emplace_back();  // So that all layouts number their bags alike.
    } else {
      hand = into_bag(layout, hand);
    }
  }
}

// A bag that holds only shares of one other bag says nothing, so its shares become those.
void Unseen::tidy() {
  for (Layout& layout : layouts_) {
    Slots new_names;
    const auto rename = [&](Slots& slots) {
      for (int& slot : slots) {
        if (is_share(slot)) slot = new_names[slot - kFirstShare];
      }
    };
    for (Slots& bag : layout.bags) {
      rename(bag);
      std::sort(bag.begin(), bag.end());
      if (is_one_share(bag)) {
        new_names.push_back(bag.front());
        bag.clear();
      } else {
        new_names.push_back(kFirstShare + static_cast<int>(new_names.size()));
      }
    }
    for (Slots& hand : layout.hands) {
      rename(hand);
      std::sort(hand.begin(), hand.end());
    }
    rename(layout.deck);
  }
  keep(std::move(layouts_));
}

void Unseen::keep(std::vector<Layout> layouts) {
  require(!layouts.empty(), "a card turned up where it cannot have been");
  std::map<const Layout*, Layout*, ByCards> first_of_its_kind;
  std::vector<Layout*> kept;
  for (Layout& layout : layouts) {
    const auto [entry, is_new] = first_of_its_kind.emplace(&layout, &layout);
    if (is_new) {
      kept.push_back(&layout);
    } else {
      entry->second->weight += layout.weight;
    }
  }
  if (static_cast<int>(kept.size()) > limit_) {
    std::stable_sort(kept.begin(), kept.end(),
                     [](const Layout* a, const Layout* b) { return a->weight > b->weight; });
    kept.resize(limit_);
    is_complete_ = false;
  }
  layouts_.clear();
  for (Layout* layout : kept) layouts_.push_back(std::move(*layout));
}

}  // namespace ryzykanci::sim
