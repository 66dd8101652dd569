// Plays its most valuable card, and gives away its least valuable. See docs/lines.md.
#include <limits.h>
#include <stdio.h>
#include <string.h>

// `move` is JSON, like {"playCard":{"card":"CARD_GUIDE_MAP","side":"SIDE_LEFT"
static int value(const char* move) {
  if (!strstr(move, "\"card\":")) return 0;
  int worth = 1;  // One gem, or an artifact.
  if (strstr(move, "_TWO_GEMS\"")) worth = 2;
  if (strstr(move, "_THREE_GEMS\"") || strstr(move, "_MAP\"")) worth = 3;
  return strstr(move, "\"playCard\"") ? worth : -worth;
}

int main(void) {
  static char line[1 << 17];
  while (fgets(line, sizeof line, stdin)) {
    char* moves = strstr(line, "\"legalMoves\":[");
    if (!moves) continue;  // A finished game.

    // No move holds a list, and each ends with }}. That spares us a JSON library.
    *strchr(moves, ']') = '\0';
    int best = 0, best_value = INT_MIN;
    for (int index = 0; strstr(moves, "}}"); index++) {
      char* end = strstr(moves, "}}");
      *end = '\0';
      if (value(moves) > best_value) {
        best = index;
        best_value = value(moves);
      }
      moves = end + 2;
    }
    printf("%d worth %d\n", best, best_value);
    fflush(stdout);
  }
  return 0;
}
