// Run it with: cmake --build build --target check
#include <iostream>

#include "kit/bot.h"

using namespace ryzykanci;

namespace {

int failures = 0;

// Unlike assert, this also works in a release build.
#define EXPECT(condition) expect((condition), #condition, __LINE__)

void expect(bool holds, const char* condition, int line) {
  if (holds) return;
  std::cerr << __FILE__ << ':' << line << ": expected " << condition << '\n';
  ++failures;
}

void it_leaves_an_opponent_the_threat_that_hurts() {
  sim::Random dice(1);
  sim::State state = sim::new_game(2, sim::standard_deck(), dice);
  state.hands[0] = {};
  state.hands[1] = {to_sim(CARD_HUNTER_THREE_GEMS)};
  state.expeditions[1] = {to_sim(CARD_GUIDE_THREE_GEMS)};
  state.threats = {sim::Threat::kNative, sim::Threat::kJaguar};
  Moves moves;
  *moves.Add() = from_sim(sim::Move::face_threat(sim::Threat::kNative));
  *moves.Add() = from_sim(sim::Move::face_threat(sim::Threat::kJaguar));

  // A bot that has had no events samples from the view alone, and has 100 ms on its clock.
  const Move& move = moves[make_bot()->choose(from_sim(sim::view_of(state, 0)), moves)];

  EXPECT(move.face_threat().threat() == THREAT_JAGUAR);
}

}  // namespace

int main() {
  it_leaves_an_opponent_the_threat_that_hurts();
  std::cout << (failures == 0 ? "Passed.\n" : "Failed.\n");
  return failures == 0 ? 0 : 1;
}
