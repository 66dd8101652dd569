#include "kit/convert.h"

#include <algorithm>
#include <optional>
#include <string>

namespace ryzykanci {
namespace {

using Numbers = google::protobuf::RepeatedField<int>;

[[noreturn]] void refuse_number(int number, const char* what) {
  throw sim::Error(std::to_string(number) + " is not the number of " + what);
}

// The protocol numbers the members of an enum from 1, and the simulator from 0.
template <typename Enum>
Enum member(int number, int count, const char* what) {
  if (number < 1 || number > count) refuse_number(number, what);
  return static_cast<Enum>(number - 1);
}

template <typename Enum>
int number_of(Enum member) {
  return static_cast<int>(member) + 1;
}

sim::Card card_of(int number) {
  const int character = number / 10;
  const int symbol = number % 10;
  if (character < 1 || character > Character_MAX || symbol < 1 || symbol > Symbol_MAX) {
    refuse_number(number, "a card");
  }
  return sim::make_card(sim::Character(character - 1), sim::Symbol(symbol - 1));
}

template <typename List>
sim::Pile pile_of(const List& numbers) {
  sim::Pile pile;
  for (int number : numbers) pile.add(card_of(number));
  return pile;
}

std::optional<sim::Pile> pile_if_seen(const Numbers& numbers) {
  if (std::count(numbers.begin(), numbers.end(), CARD_UNSPECIFIED) > 0) return std::nullopt;
  return pile_of(numbers);
}

sim::Threats threats_of(const Numbers& numbers) {
  sim::Threats threats;
  for (int number : numbers) threats.add(member<sim::Threat>(number, Threat_MAX, "a threat"));
  sim::require(threats.size() == numbers.size(), "a threat is listed twice");
  return threats;
}

sim::Moved moved_of(const Moved& event) {
  const Move& move = event.move();
  if (move.has_bury_card() && move.bury_card().card() == CARD_UNSPECIFIED) {
    return {event.seat(), sim::Move::bury_card({}), true};
  }
  if (move.has_give_card() && move.give_card().card() == CARD_UNSPECIFIED) {
    return {event.seat(), sim::Move::give_card(move.give_card().target_seat(), {}), true};
  }
  if (move.has_return_card() && move.return_card().card() == CARD_UNSPECIFIED) {
    return {event.seat(), sim::Move::return_card({}), true};
  }
  return {event.seat(), to_sim(move), false};
}

sim::RoundStarted round_of(const RoundStarted& event) {
  const int hand_size = event.hands().empty() ? 0 : event.hands(0).cards_size();
  sim::RoundStarted round{event.first_seat(), event.round(),     threats_of(event.threats()), {},
                          hand_size,          event.reshuffled()};
  for (const Hand& hand : event.hands()) {
    sim::require(hand.cards_size() == hand_size, "hands of different sizes were dealt");
    round.hands.push_back(pile_if_seen(hand.cards()));
  }
  return round;
}

}  // namespace

sim::Card to_sim(Card card) { return card_of(card); }

sim::Character to_sim(Character character) {
  return member<sim::Character>(character, Character_MAX, "a character");
}

sim::Threat to_sim(Threat threat) { return member<sim::Threat>(threat, Threat_MAX, "a threat"); }

sim::Pile to_sim(const Cards& cards) { return pile_of(cards); }

sim::Move to_sim(const Move& move) {
  switch (move.kind_case()) {
    case Move::kPlayCard:
      return sim::Move::play_card(to_sim(move.play_card().card()),
                                  member<sim::Side>(move.play_card().side(), Side_MAX, "a side"));
    case Move::kSwapHands:
      return sim::Move::swap_hands(move.swap_hands().target_seat());
    case Move::kTakeBack:
      return sim::Move::take_back(move.take_back().position());
    case Move::kSwapCards:
      return sim::Move::swap_cards(move.swap_cards().position(), move.swap_cards().target_seat(),
                                   move.swap_cards().target_position());
    case Move::kBuryCard:
      return sim::Move::bury_card(to_sim(move.bury_card().card()));
    case Move::kGiveCard:
      return sim::Move::give_card(move.give_card().target_seat(), to_sim(move.give_card().card()));
    case Move::kReturnCard:
      return sim::Move::return_card(to_sim(move.return_card().card()));
    case Move::kIntimidate:
      return sim::Move::intimidate(to_sim(move.intimidate().character()));
    case Move::kFaceThreat:
      return sim::Move::face_threat(to_sim(move.face_threat().threat()),
                                    move.face_threat().position());
    default:
      sim::refuse("a move has no kind");
  }
}

sim::View to_sim(const View& view) {
  sim::require(view.players_size() <= sim::kMaxSeats, "a game has 2 to 5 players");
  sim::View result;
  result.seat = view.seat();
  result.seat_count = view.players_size();
  result.round = view.round();
  result.turn_seat = view.turn_seat();
  result.hand = pile_of(view.hand());
  result.treasure = pile_of(view.treasure());
  for (int seat = 0; seat < view.players_size(); ++seat) {
    const Player& player = view.players(seat);
    result.players[seat] = {{}, player.hand_size(), player.treasure_size(), player.active()};
    for (int number : player.expedition()) result.players[seat].expedition.add(card_of(number));
  }
  result.threats = threats_of(view.threats());
  result.discarded_threats = threats_of(view.discarded_threats());
  result.discards = pile_of(view.discards());
  result.deck_size = view.deck_size();
  if (view.intimidated() != CHARACTER_UNSPECIFIED) result.intimidated = to_sim(view.intimidated());
  return result;
}

sim::Event to_sim(const Event& event) {
  switch (event.kind_case()) {
    case Event::kRoundStarted:
      return round_of(event.round_started());
    case Event::kMoved:
      return moved_of(event.moved());
    case Event::kCardDrawn: {
      const CardDrawn& drawn = event.card_drawn();
      if (drawn.card() == CARD_UNSPECIFIED) return sim::CardDrawn{drawn.seat(), std::nullopt};
      return sim::CardDrawn{drawn.seat(), to_sim(drawn.card())};
    }
    case Event::kHandReceived:
      return sim::HandReceived{event.hand_received().seat(),
                               pile_if_seen(event.hand_received().cards())};
    case Event::kStuck:
      return sim::Stuck{event.stuck().seat(), pile_of(event.stuck().cards())};
    case Event::kExpeditionEnded: {
      const ExpeditionEnded& ended = event.expedition_ended();
      return sim::ExpeditionEnded{ended.seat(), pile_of(ended.lost()), pile_of(ended.banked())};
    }
    case Event::kForfeited:
      return sim::Forfeited{event.forfeited().seat()};
    default:
      sim::refuse("an event has no kind");
  }
}

Card from_sim(sim::Card card) {
  return static_cast<Card>(10 * number_of(sim::character(card)) + number_of(sim::symbol(card)));
}

Character from_sim(sim::Character character) {
  return static_cast<Character>(number_of(character));
}

Threat from_sim(sim::Threat threat) { return static_cast<Threat>(number_of(threat)); }

Cards from_sim(const sim::Pile& pile) {
  Cards cards;
  for (sim::Card card : pile) cards.push_back(from_sim(card));
  return cards;
}

Move from_sim(const sim::Move& move) {
  Move result;
  switch (move.kind) {
    case sim::Move::kPlayCard:
      result.mutable_play_card()->set_card(from_sim(move.card));
      result.mutable_play_card()->set_side(static_cast<Side>(number_of(move.side)));
      break;
    case sim::Move::kSwapHands:
      result.mutable_swap_hands()->set_target_seat(move.target_seat);
      break;
    case sim::Move::kTakeBack:
      result.mutable_take_back()->set_position(move.position);
      break;
    case sim::Move::kSwapCards:
      result.mutable_swap_cards()->set_position(move.position);
      result.mutable_swap_cards()->set_target_seat(move.target_seat);
      result.mutable_swap_cards()->set_target_position(move.target_position);
      break;
    case sim::Move::kBuryCard:
      result.mutable_bury_card()->set_card(from_sim(move.card));
      break;
    case sim::Move::kGiveCard:
      result.mutable_give_card()->set_target_seat(move.target_seat);
      result.mutable_give_card()->set_card(from_sim(move.card));
      break;
    case sim::Move::kReturnCard:
      result.mutable_return_card()->set_card(from_sim(move.card));
      break;
    case sim::Move::kIntimidate:
      result.mutable_intimidate()->set_character(from_sim(move.character));
      break;
    case sim::Move::kFaceThreat:
      result.mutable_face_threat()->set_threat(from_sim(move.threat));
      result.mutable_face_threat()->set_position(move.position);
      break;
  }
  return result;
}

View from_sim(const sim::View& view) {
  View result;
  result.set_seat(view.seat);
  result.set_round(view.round);
  result.set_turn_seat(view.turn_seat);
  for (sim::Card card : view.hand) result.add_hand(from_sim(card));
  for (sim::Card card : view.treasure) result.add_treasure(from_sim(card));
  for (int seat = 0; seat < view.seat_count; ++seat) {
    const sim::Player& seen = view.players.at(seat);
    Player& player = *result.add_players();
    for (sim::Card card : seen.expedition) player.add_expedition(from_sim(card));
    player.set_hand_size(seen.hand_size);
    player.set_treasure_size(seen.treasure_size);
    player.set_active(seen.active);
  }
  for (sim::Threat threat : view.threats) result.add_threats(from_sim(threat));
  for (sim::Threat threat : view.discarded_threats) result.add_discarded_threats(from_sim(threat));
  for (sim::Card card : view.discards) result.add_discards(from_sim(card));
  result.set_deck_size(view.deck_size);
  if (view.intimidated) result.set_intimidated(from_sim(*view.intimidated));
  return result;
}

}  // namespace ryzykanci
