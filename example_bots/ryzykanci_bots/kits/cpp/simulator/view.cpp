#include "simulator/view.h"

namespace ryzykanci::sim {

View view_of(const State& state, int seat) {
  require(seat >= 0 && seat < state.seat_count, "the view's seat is not at the table");
  View view;
  view.seat = seat;
  view.seat_count = state.seat_count;
  view.round = state.round;
  view.turn_seat = state.turn_seat;
  view.hand = state.hands[seat];
  view.treasure = state.treasures[seat];
  for (int other = 0; other < state.seat_count; ++other) {
    view.players[other] = {state.expeditions[other], state.hands[other].size(),
                           state.treasures[other].size(), state.active.contains(other)};
  }
  view.threats = state.threats;
  view.discarded_threats = state.discarded_threats;
  view.discards = state.discards;
  view.deck_size = state.deck.size();
  view.intimidated = state.intimidated;
  return view;
}

const char* difference(const View& a, const View& b) {
  if (a.seat != b.seat) return "seat";
  if (a.seat_count != b.seat_count) return "players";
  if (a.round != b.round) return "round";
  if (a.turn_seat != b.turn_seat) return "turn_seat";
  if (a.hand != b.hand) return "hand";
  if (a.treasure != b.treasure) return "treasure";
  for (int seat = 0; seat < kMaxSeats; ++seat) {
    const Player& one = a.players[seat];
    const Player& other = b.players[seat];
    if (one.expedition != other.expedition || one.hand_size != other.hand_size ||
        one.treasure_size != other.treasure_size || one.active != other.active) {
      return "players";
    }
  }
  if (a.threats != b.threats) return "threats";
  if (a.discarded_threats != b.discarded_threats) return "discarded_threats";
  if (a.discards != b.discards) return "discards";
  if (a.deck_size != b.deck_size) return "deck_size";
  if (a.intimidated != b.intimidated) return "intimidated";
  return nullptr;
}

State fill_in(const View& view, const Pile& cards, Chance& chance) {
  State state(view.seat_count);
  require(view.seat >= 0 && view.seat < view.seat_count, "the view's seat is not at the table");
  require((view.threats & view.discarded_threats).empty(), "a threat is both open and discarded");
  state.round = view.round;
  state.seat = view.seat;
  state.turn_seat = view.turn_seat;
  state.intimidated = view.intimidated;
  state.hands[view.seat] = view.hand;
  state.treasures[view.seat] = view.treasure;
  state.discards = view.discards;
  state.threats = view.threats;
  state.discarded_threats = view.discarded_threats;

  Pile rest = cards;
  const auto set_aside = [&](const auto& seen) {
    for (Card card : seen) {
      require(rest.count(card) > 0, "this view holds a card that the deck lacks");
      rest.remove(card);
    }
  };
  for (const Pile* seen : {&view.hand, &view.treasure, &view.discards}) set_aside(*seen);
  for (int seat = 0; seat < view.seat_count; ++seat) {
    state.expeditions[seat] = view.players[seat].expedition;
    set_aside(state.expeditions[seat]);
    if (view.players[seat].active) state.active.add(seat);
  }

  Deck unseen;
  unseen.shuffle_under(rest, chance);
  const auto checked = [&](int count) {
    require(count >= 0, "this view holds a negative number of cards");
    require(count <= unseen.size(), "this view holds more cards than the deck has");
    return count;
  };
  for (int seat : Seats::first(view.seat_count) - Seats{view.seat}) {
    const Player& player = view.players[seat];
    for (int n = checked(player.hand_size); n > 0; --n) state.hands[seat].add(unseen.draw());
    for (int n = checked(player.treasure_size); n > 0; --n)
      state.treasures[seat].add(unseen.draw());
  }
  for (int n = checked(view.deck_size); n > 0; --n) state.deck.put_under(unseen.draw());

  const Threats closed = kThreats - view.threats - view.discarded_threats;
  state.faced_threats = draw_threats(closed, view.seat_count - state.active.size(), chance);
  return state;
}

}  // namespace ryzykanci::sim
