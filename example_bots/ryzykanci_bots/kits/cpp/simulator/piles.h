// Where cards lie: piles, rows and the deck.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include "simulator/cards.h"
#include "simulator/chance.h"

namespace ryzykanci::sim {

enum class Side : std::uint8_t { kLeft, kRight };

// Cards in no order: a hand, a treasure or the discards. Iteration is sorted, with twins.
class Pile {
 public:
  Pile() = default;
  Pile(std::initializer_list<Card> cards) { add_all(cards); }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  // Each different card once.
  CardSet distinct() const { return distinct_; }

  int count(Card card) const { return counts_[index_of(card)]; }
  int count(Character character) const {
    int total = 0;
    for (int s = 0; s < kSymbols.size(); ++s) total += count(make_card(character, Symbol(s)));
    return total;
  }
  int count(Symbol symbol) const {
    int total = 0;
    for (int c = 0; c < kCharacters.size(); ++c) total += count(make_card(Character(c), symbol));
    return total;
  }

  void add(Card card) {
    require(size_ < UINT8_MAX, "a pile cannot hold so many cards");
    ++counts_[index_of(card)];
    ++size_;
    distinct_.add(card);
  }

  template <typename Cards>
  void add_all(const Cards& cards) {
    for (Card card : cards) add(card);
  }

  void remove(Card card) {
    require(count(card) > 0, "the pile holds no such card");
    const std::uint64_t was_last = --counts_[index_of(card)] == 0;
    distinct_ = distinct_ - CardSet::from_bits(was_last << index_of(card));
    --size_;
  }

  bool operator==(const Pile& other) const { return counts_ == other.counts_; }
  bool operator!=(const Pile& other) const { return !(*this == other); }

  // Enough for a range-based for.
  struct Iterator {
    const Pile* pile;
    CardSet::Iterator card;
    int twins_passed = 0;
    Card operator*() const { return *card; }
    void operator++() {
      if (++twins_passed < pile->count(*card)) return;
      twins_passed = 0;
      ++card;
    }
    bool operator!=(const Iterator& other) const { return card != other.card; }
  };
  Iterator begin() const { return {this, distinct_.begin()}; }
  Iterator end() const { return {this, distinct_.end()}; }

 private:
  CardSet distinct_;
  std::array<std::uint8_t, kCardKinds> counts_{};
  int size_ = 0;
};

// Every symbol once, and a second map, for each character.
Pile standard_deck();

// Cards in an order, which can grow at either end. Row and Deck are made of it.
class Line {
 public:
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }

  Card operator[](int position) const {
    require(position >= 0 && position < size_, "no card lies at that position");
    return ring_[place(position)];
  }

  bool operator==(const Line& other) const;
  bool operator!=(const Line& other) const { return !(*this == other); }

  // Enough for a range-based for.
  struct Iterator {
    const Line* line;
    int position;
    Card operator*() const { return line->ring_[line->place(position)]; }
    void operator++() { ++position; }
    bool operator!=(Iterator other) const { return position != other.position; }
  };
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

 protected:
  void insert(Card card, Side side) {
    require(size_ < kDeckSize, "a game has only 63 cards");
    const int is_left = side == Side::kLeft;
    first_ -= is_left;
    put(size_++ * (1 - is_left), card);
  }
  void put(int position, Card card) { ring_[place(position)] = card; }
  void drop_all() { size_ = 0; }
  void drop_first() {
    ++first_;
    --size_;
  }

 private:
  static constexpr unsigned kRingSize = 64;
  unsigned place(int position) const { return (first_ + position) % kRingSize; }

  std::array<Card, kRingSize> ring_{};
  unsigned first_ = 0;
  int size_ = 0;
};

// An expedition, left to right.
class Row : public Line {
 public:
  Row() = default;
  Row(std::initializer_list<Card> cards) {
    for (Card card : cards) add(card);
  }

  // Every card of the characters that it holds.
  CardSet barred() const { return barred_; }
  bool has(Character character) const { return !(barred_ & cards_of(character)).empty(); }

  void add(Card card, Side side = Side::kRight) {
    insert(card, side);
    barred_ = barred_ | cards_of(character(card));
  }

  void clear() {
    drop_all();
    barred_ = {};
  }

  // These two return the card that lay there.
  Card remove(int position) {
    const Card old = (*this)[position];
    for (; position > 0; --position) put(position, (*this)[position - 1]);
    drop_first();
    recount();
    return old;
  }
  Card replace(int position, Card card) {
    const Card old = (*this)[position];
    put(position, card);
    recount();
    return old;
  }

 private:
  void recount() {
    CardSet barred;
    for (Card card : *this) barred = barred | cards_of(character(card));
    barred_ = barred;
  }

  CardSet barred_;
};

// Top first.
class Deck : public Line {
 public:
  Card draw() {
    require(!empty(), "a card was drawn from an empty deck");
    const Card top = *begin();
    drop_first();
    return top;
  }
  void put_under(Card card) { insert(card, Side::kRight); }
  void shuffle_under(const Pile& pile, Chance& chance);
};

}  // namespace ryzykanci::sim
