// What the simulator throws.
#pragma once

#include <stdexcept>

namespace ryzykanci::sim {

// An illegal move, or a deck, table, view or event that no game has. `what()` says why.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void refuse(const char* why) { throw Error(why); }

inline void require(bool condition, const char* why) {
  if (!condition) refuse(why);
}

}  // namespace ryzykanci::sim
