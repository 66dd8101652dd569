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

void it_faces_the_threat_that_spares_its_gems() {
  View view;
  Player& me = *view.add_players();
  me.add_expedition(CARD_GUIDE_THREE_GEMS);
  me.add_expedition(CARD_REPORTER_RING);
  Moves moves;
  moves.Add()->mutable_face_threat()->set_threat(THREAT_VOLCANO);
  moves.Add()->mutable_face_threat()->set_threat(THREAT_NATIVE);

  const Move& move = moves[make_bot()->choose(view, moves)];

  EXPECT(move.face_threat().threat() == THREAT_VOLCANO);
}

}  // namespace

int main() {
  it_faces_the_threat_that_spares_its_gems();
  std::cout << (failures == 0 ? "Passed.\n" : "Failed.\n");
  return failures == 0 ? 0 : 1;
}
