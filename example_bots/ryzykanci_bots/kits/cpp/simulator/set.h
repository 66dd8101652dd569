// A set of cards, seats or threats, as the bits of one word.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "simulator/error.h"

namespace ryzykanci::sim {

// A T converts to and from a number below 64. Iteration is in that order.
template <typename T>
class Set {
 public:
  constexpr Set() = default;
  constexpr Set(std::initializer_list<T> members) {
    for (T member : members) add(member);
  }

  static constexpr Set from_bits(std::uint64_t bits) {
    Set set;
    set.bits_ = bits;
    return set;
  }
  // The members with the numbers from 0 to count - 1.
  static constexpr Set first(int count) { return from_bits((std::uint64_t{1} << count) - 1); }

  constexpr bool empty() const { return bits_ == 0; }
  constexpr int size() const { return count_bits(bits_); }
  constexpr bool contains(T member) const {
    const auto number = static_cast<unsigned>(member);
    return (number < 64) & (bits_ >> number % 64) & 1;
  }

  constexpr void add(T member) { bits_ |= bit(member); }
  constexpr void remove(T member) { bits_ &= ~bit(member); }

  // The lowest member.
  T front() const {
    require(!empty(), "there is nothing to choose from");
    return *begin();
  }

  // The member that has so many lower ones.
  T nth(int lower) const {
    // Fixed steps are quicker than a loop of a random length, whose end is mispredicted.
    constexpr int kFixedSteps = 5;
    std::uint64_t bits = bits_;
    for (int step = 0; step < kFixedSteps; ++step) bits &= bits - (step < lower);
    for (int step = kFixedSteps; step < lower; ++step) bits &= bits - 1;
    return from_bits(bits).front();
  }

  // The next higher member, or the lowest if there is none.
  T after(T member) const {
    const std::uint64_t higher = bits_ & ~(2 * bit(member) - 1);
    return from_bits(higher | bits_ * (higher == 0)).front();  // A branch here is mispredicted.
  }

  friend constexpr Set operator|(Set a, Set b) { return from_bits(a.bits_ | b.bits_); }
  friend constexpr Set operator&(Set a, Set b) { return from_bits(a.bits_ & b.bits_); }
  friend constexpr Set operator-(Set a, Set b) { return from_bits(a.bits_ & ~b.bits_); }
  friend constexpr bool operator==(Set a, Set b) { return a.bits_ == b.bits_; }
  friend constexpr bool operator!=(Set a, Set b) { return a.bits_ != b.bits_; }

  // Enough for a range-based for.
  struct Iterator {
    std::uint64_t rest;
    T operator*() const { return static_cast<T>(lowest_bit(rest)); }
    void operator++() { rest &= rest - 1; }
    bool operator!=(Iterator other) const { return rest != other.rest; }
  };
  Iterator begin() const { return {bits_}; }
  Iterator end() const { return {0}; }

 private:
  static constexpr std::uint64_t bit(T member) {
    return std::uint64_t{1} << (static_cast<int>(member) & 63);
  }

  // std::bitset's count is a library call unless the build is for one kind of processor.
  static constexpr int count_bits(std::uint64_t bits) {
    bits -= (bits >> 1) & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
    return static_cast<int>(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
  }

  static int lowest_bit(std::uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    return count_bits(~bits & (bits - 1));
#endif
  }

  std::uint64_t bits_ = 0;
};

constexpr int kMaxSeats = 5;
using Seats = Set<int>;

}  // namespace ryzykanci::sim
