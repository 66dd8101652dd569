#include "simulator/knowledge.h"

#include "simulator/apply.h"

namespace ryzykanci::sim {

constexpr int kLayouts = 256;

Knowledge::Knowledge(const Pile& cards) : cards_(cards), table_(kMaxSeats), unseen_(kLayouts) {
  steps::check_deck(cards);
}

const Pile& Knowledge::treasure(int seat) const {
  require_sound();
  require_seat(seat);
  return table_.treasures[seat];
}

std::vector<std::optional<Card>> Knowledge::hand(int seat) const {
  require_sound();
  require_seat(seat);
  return unseen_.known_hand(seat);
}

std::vector<std::optional<Card>> Knowledge::deck() const {
  require_sound();
  return unseen_.known_deck();
}

void Knowledge::observe(const Event& event) {
  require_sound();
  events_.push_back(event);
  try {
    catch_up();
  } catch (const Error& error) {
    refusal_ = std::string("an event contradicts the earlier ones: ") + error.what();
  }
  require_sound();
}

State Knowledge::sample(const View& view, const std::vector<Move>& moves, Random& random) const {
  require_sound();
  State state = events_.empty() ? fill_in(view, cards_, random) : follow_to(view, random);
  resume(state, moves);
  return state;
}

void Knowledge::require_sound() const { require(refusal_.empty(), refusal_.c_str()); }

void Knowledge::require_seat(int seat) const {
  require(seat >= 0 && seat < table_.seat_count, "the game has no such seat");
}

State Knowledge::follow_to(const View& view, Random& random) const {
  require_seat(view.seat);
  State state = table_;
  unseen_.deal(state, random);
  state.seat = view.seat;
  state.turn_seat = exchange_ ? exchange_->collector : view.seat;
  const char* field =
      unseen_.is_known(view.seat) ? difference(view, view_of(state, view.seat)) : "seat";
  if (field != nullptr) {
    throw Error(
        std::string("this view is not the one that follows from the events so far: see its ") +
        field);
  }
  return state;
}

void Knowledge::forget(int layout_limit) {
  const auto* first = std::get_if<RoundStarted>(&events_.front());
  require(first != nullptr && first->round == 1, "a game begins with the start of round 1");
  table_ = State(static_cast<int>(first->hands.size()));
  table_.discards = cards_;
  unseen_ = Unseen(layout_limit);
  exchange_.reset();
  threat_.reset();
}

void Knowledge::catch_up() {
  std::size_t next = events_.size() - 1;
  if (next == 0) forget(kLayouts);
  while (next < events_.size()) {
    try {
      std::visit(
          [this](const auto& event) {
            require_seat(event.seat);
            follow(event);
          },
          events_[next++]);
    } catch (const Error&) {
      if (unseen_.is_complete()) throw;
      // The truth may be among the layouts that were dropped as unlikely.
      forget(4 * unseen_.limit());
      next = 0;
    }
  }
}

void Knowledge::follow(const RoundStarted& event) {
  const int seats = table_.seat_count;
  require(event.round == table_.round + 1 && table_.active.empty(), "a round started out of turn");
  require(static_cast<int>(event.hands.size()) == seats, "the number of seats changed");
  steps::open_round(table_, event.threats);
  if (event.round == 1 || event.reshuffled) {
    unseen_.shuffle_under(table_.discards);
    table_.discards = Pile();
  }
  for (int card = 0; card < event.hand_size; ++card) {
    for (int i = 0; i < seats; ++i) unseen_.draw((event.seat + i) % seats, std::nullopt);
  }
  for (int seat = 0; seat < seats; ++seat) {
    if (event.hands[seat]) unseen_.show(seat, *event.hands[seat]);
  }
}

void Knowledge::follow(const Moved& event) {
  const int seat = event.seat;
  const Move& move = event.move;
  const std::optional<Card> card = event.is_card_hidden ? std::nullopt : std::optional(move.card);
  Row& row = table_.expeditions[seat];
  require(table_.active.contains(seat), "a seat moved that is not in the round");
  require(!threat_, "a threat was faced, and no expedition ended");
  require(exchange_.has_value() == (move.kind == Move::kReturnCard),
          "a Collector's gift and its answer do not pair up");
  const auto target = [&] {
    require(move.target_seat != seat && table_.active.contains(move.target_seat),
            "a move's target is not an opponent in the round");
    return move.target_seat;
  };

  switch (move.kind) {
    case Move::kPlayCard:
      unseen_.remove(seat, move.card);
      row.add(move.card, move.side);
      break;
    case Move::kSwapHands:
      unseen_.swap_hands(seat, target());
      break;
    case Move::kTakeBack:
      unseen_.add(seat, row.remove(move.position));
      break;
    case Move::kSwapCards:
      steps::swap_cards(row, move.position, table_.expeditions[target()], move.target_position);
      break;
    case Move::kBuryCard:
      unseen_.bury(seat, card);
      break;
    case Move::kGiveCard:
      exchange_ = Exchange{seat, target(), card};
      if (card) {
        unseen_.remove(seat, *card);
        unseen_.add(move.target_seat, *card);
      } else {
        unseen_.mix(seat);  // The card moves with the answer, which cannot be the same one.
      }
      break;
    case Move::kReturnCard:
      require(seat == exchange_->target && card.has_value() == exchange_->gift.has_value(),
              "a Collector's gift and its answer do not pair up");
      if (card) {
        unseen_.remove(seat, *exchange_->gift);  // If they are twins, it held both.
        unseen_.remove(seat, *card);
        unseen_.add(seat, *exchange_->gift);
        unseen_.add(exchange_->collector, *card);
      } else {
        unseen_.trade(exchange_->collector, seat);
      }
      exchange_.reset();
      break;
    case Move::kIntimidate:
      table_.intimidated = move.character;
      break;
    case Move::kFaceThreat:
      require(table_.threats.contains(move.threat), "a threat was faced that is not open");
      threat_ = move.threat;
      break;
  }
}

void Knowledge::follow(const CardDrawn& event) { unseen_.draw(event.seat, event.card); }

void Knowledge::follow(const HandReceived& event) {
  if (event.cards) unseen_.show(event.seat, *event.cards);
}

void Knowledge::follow(const Stuck& event) {
  for (Card card : event.cards) unseen_.remove(event.seat, card);
  table_.discards.add_all(event.cards);
}

void Knowledge::follow(const ExpeditionEnded& event) {
  Pile held;
  held.add_all(table_.expeditions[event.seat]);
  Pile shared_out = event.lost;
  shared_out.add_all(event.banked);
  require(held == shared_out, "an expedition ended with other cards than it held");
  require(threat_.has_value(), "an expedition ended without a threat");
  table_.discards.add_all(event.lost);
  table_.treasures[event.seat].add_all(event.banked);
  steps::retire(table_, event.seat, *threat_);
  threat_.reset();
  unseen_.tidy();
}

void Knowledge::follow(const Forfeited& event) { table_.forfeited.add(event.seat); }

}  // namespace ryzykanci::sim
