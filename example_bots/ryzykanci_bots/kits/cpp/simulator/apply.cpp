#include "simulator/apply.h"

#include <algorithm>

namespace ryzykanci::sim {
namespace {

Threats next_threats(const State& state, Chance& chance) {
  const Threats used = state.discarded_threats | state.faced_threats;
  const Threats unused = kThreats - used;
  if (unused.size() >= state.seat_count) return draw_threats(unused, state.seat_count, chance);
  return unused | draw_threats(used, state.seat_count - unused.size(), chance);
}

void start_round(State& state, int first_seat, Chance& chance) {
  steps::open_round(state, next_threats(state, chance));
  const int seats = state.seat_count;
  int hand_size = seats == 2 ? 9 : 6;
  if (state.deck.size() < seats * hand_size) {
    state.deck.shuffle_under(state.discards, chance);
    state.discards = Pile();
    hand_size = std::min(hand_size, state.deck.size() / seats);
  }
  // The cards go one at a time round the table.
  for (int i = 0; i < seats; ++i) {
    Pile& hand = state.hands[(first_seat + i) % seats];
    for (int card = 0; card < hand_size; ++card) hand.add(state.deck[card * seats + i]);
  }
  for (int dealt = 0; dealt < seats * hand_size; ++dealt) state.deck.draw();
  steps::start_turn(state, first_seat);
}

Set<int> any_two_positions(const Row& row, Chance& chance) {
  const int first = chance.below(row.size());
  const int second = chance.below(row.size() - 1);
  return {first, second + (second >= first)};
}

}  // namespace

State new_game(int seat_count, const Pile& cards, Chance& chance) {
  steps::check_deck(cards);
  State state(seat_count);
  state.is_over = false;
  state.discards = cards;
  start_round(state, 0, chance);
  return state;
}

void apply(State& state, const Move& move, Chance& chance) {
  if (!is_legal(state, move)) refuse(move);
  steps::apply_legal(state, move, chance);
}

namespace steps {

void check_deck(const Pile& cards) {
  for (Character character : kCharacters) {
    require(cards.count(character) == 9, "a deck has 9 cards of each character");
  }
}

void open_round(State& state, Threats threats) {
  const Threats used = state.discarded_threats | state.faced_threats;
  const bool ran_out = (kThreats - used).size() < state.seat_count;
  state.discarded_threats = ran_out ? Threats() : used;
  state.faced_threats = Threats();
  state.threats = threats;
  state.active = Seats::first(state.seat_count);
  state.intimidated.reset();
  ++state.round;
}

void face_threat(State& state, Threat threat, int position, Chance& chance) {
  const Row& row = state.expeditions[state.seat];
  const bool is_drawn = threat == Threat::kSandstorm && row.size() > 2;
  const Set<int> lost = is_drawn ? any_two_positions(row, chance) : losses(threat, row, position);
  const std::array<Pile*, 2> by_fate{&state.treasures[state.seat], &state.discards};
  int index = 0;
  for (Card card : row) by_fate[lost.contains(index++)]->add(card);
  retire(state, state.seat, threat);

  if (!state.active.empty()) {
    end_turn(state);
  } else if (state.round < kRounds) {
    start_round(state, (state.seat + 1) % state.seat_count, chance);
  } else {
    state.is_over = true;
  }
}

void retire(State& state, int seat, Threat threat) {
  state.expeditions[seat].clear();
  state.threats.remove(threat);
  state.faced_threats.add(threat);
  state.active.remove(seat);
}

}  // namespace steps
}  // namespace ryzykanci::sim
