// What happens in a game, as one seat sees it. An empty optional is something that it did not see.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "simulator/move.h"

namespace ryzykanci::sim {

struct RoundStarted {
  // The first to play.
  int seat;
  int round;
  Threats threats;
  // By seat.
  std::vector<std::optional<Pile>> hands;
  int hand_size;
  // Whether the discards were shuffled and put under the deck before the deal.
  bool reshuffled;
};

struct Moved {
  int seat;
  Move move;
  // For a card that was buried, given or returned out of sight. Then `move.card` means nothing.
  bool is_card_hidden;
};

struct CardDrawn {
  int seat;
  std::optional<Card> card;
};

struct HandReceived {
  int seat;
  std::optional<Pile> cards;
};

struct Stuck {
  int seat;
  Pile cards;
};

struct ExpeditionEnded {
  int seat;
  Pile lost;
  Pile banked;
};

struct Forfeited {
  int seat;
};

using Event =
    std::variant<RoundStarted, Moved, CardDrawn, HandReceived, Stuck, ExpeditionEnded, Forfeited>;

}  // namespace ryzykanci::sim
