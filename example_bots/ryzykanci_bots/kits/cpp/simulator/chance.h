// Everything that is left to luck.
#pragma once

#include <cstdint>

namespace ryzykanci::sim {

// Decides shuffles, the open threats and a Sandstorm's loss. Random is the usual one.
class Chance {
 public:
  virtual ~Chance() = default;

  // One of the numbers from 0 to bound - 1, each as likely.
  virtual int below(int bound) = 0;
};

// A quick generator, SplitMix64. A copy has the same luck ahead of it.
class Random final : public Chance {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  int below(int bound) override {
    return static_cast<int>((next() >> 32) * static_cast<std::uint32_t>(bound) >> 32);
  }

 private:
  std::uint64_t state_;
};

}  // namespace ryzykanci::sim
