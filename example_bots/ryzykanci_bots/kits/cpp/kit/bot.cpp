#include "kit/bot.h"

namespace ryzykanci {

void Bot::start_game(const GameStart& start) {
  seat_ = start.seat();
  seat_count_ = start.seat_count();
  all_cards_ = to_cards(start.cards());
  rng_.seed(start.random_seed());
  events_.clear();
  events_read_ = 0;
  knowledge_.reset();
  on_start();
}

void Bot::receive_event(const Event& event) {
  if (event.kind_case() == Event::KIND_NOT_SET) return;
  events_.push_back(event.SerializeAsString());
  on_event(event);
}

const sim::Knowledge& Bot::knowledge() {
  if (!knowledge_)
    knowledge_.emplace(all_cards_.empty() ? sim::standard_deck() : to_sim(all_cards_));
  for (; events_read_ < events_.size(); ++events_read_) {
    Event event;
    sim::require(event.ParseFromString(events_[events_read_]), "an event is malformed");
    knowledge_->observe(to_sim(event));
  }
  return *knowledge_;
}

sim::State Bot::sample(const View& view, const Moves& moves) {
  std::vector<sim::Move> offered;
  offered.reserve(moves.size());
  for (const Move& move : moves) offered.push_back(to_sim(move));
  const std::uint64_t high_bits = rng_();
  sim::Random random(high_bits << 32 | rng_());
  return knowledge().sample(to_sim(view), offered, random);
}

}  // namespace ryzykanci
