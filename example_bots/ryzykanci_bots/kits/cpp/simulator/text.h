// Cards and moves in words, for notes and error messages.
#pragma once

#include <string>

#include "simulator/move.h"

namespace ryzykanci::sim {

std::string to_string(Character character);
std::string to_string(Symbol symbol);
std::string to_string(Card card);
std::string to_string(Threat threat);
std::string to_string(const Move& move);

}  // namespace ryzykanci::sim
