// Drives the kit's simulator. tests/support/simulators.py describes the commands.
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "kit/bot.h"

using namespace ryzykanci;

namespace {

std::vector<int> numbers(const std::string& text) {
  std::istringstream words(text);
  return std::vector<int>(std::istream_iterator<int>(words), {});
}

sim::Pile pile(const std::string& text) { return to_sim(to_cards(numbers(text))); }

class Draws : public sim::Chance {
 public:
  explicit Draws(const std::string& text) : draws_(numbers(text)) {}

  int below(int bound) override {
    const int draw = draws_.at(next_++);
    if (draw >= bound) throw std::logic_error("a draw is too high");
    return draw;
  }

 private:
  std::vector<int> draws_;
  std::size_t next_ = 0;
};

template <typename Message>
Message decoded(const std::string& hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
  }
  Message message;
  if (!message.ParseFromString(bytes)) throw std::logic_error("a message is malformed");
  return message;
}

std::string hex(const google::protobuf::Message& message) {
  std::string text;
  for (unsigned char byte : message.SerializeAsString()) {
    text += "0123456789abcdef"[byte / 16];
    text += "0123456789abcdef"[byte % 16];
  }
  return text;
}

std::string word(int number) { return std::to_string(number); }
std::string word(sim::Card card) { return word(from_sim(card)); }
std::string word(std::optional<sim::Card> card) { return card ? word(*card) : "0"; }
std::string word(sim::Threat threat) { return word(from_sim(threat)); }
std::string word(const sim::Move& move) { return hex(from_sim(move)); }

template <typename Things>
std::string joined(const Things& things) {
  std::string text;
  for (const auto& thing : things) text += (text.empty() ? "" : " ") + word(thing);
  return text;
}

// Each list as a part of a line, with a semicolon before it.
template <typename... Lists>
std::string parts(const Lists&... lists) {
  return ((';' + joined(lists)) + ...);
}

std::string shown(const sim::State& state) {
  const int intimidated = state.intimidated ? from_sim(*state.intimidated) : 0;
  std::string text = joined(std::vector{state.round, state.seat, state.turn_seat, intimidated});
  text += parts(state.active, state.forfeited, state.threats, state.faced_threats,
                state.discarded_threats, state.deck, state.discards);
  for (int seat = 0; seat < state.seat_count; ++seat) {
    text += parts(state.hands[seat], state.expeditions[seat], state.treasures[seat]);
  }
  return text + parts(sim::legal_moves(state));
}

std::string ranked(const sim::State& state) {
  const sim::GameResult result = sim::result(state);
  const std::vector<int> places(result.places.begin(), result.places.begin() + state.seat_count);
  const std::vector<int> scores(result.scores.begin(), result.scores.begin() + state.seat_count);
  return (result.winner ? word(*result.winner) : "") + parts(places, scores, result.disqualified);
}

class Sampler : public Bot {
 public:
  int choose(const View& /*view*/, const Moves& /*moves*/) override { return 0; }

  std::string decide(int count, const Decision& decision) {
    if (decision.has_start()) start_game(decision.start());
    for (const Event& event : decision.events()) receive_event(event);
    std::string text = joined(knowledge().deck());
    for (int seat = 0; seat < seat_count(); ++seat) {
      text += parts(knowledge().hand(seat), knowledge().treasure(seat));
    }
    for (; count > 0; --count) text += '|' + shown(sample(decision.view(), decision.legal_moves()));
    return text;
  }
};

class Driver {
 public:
  std::string answer(const std::string& line) {
    std::vector<std::string> part;
    std::istringstream stream(line + ';');
    for (std::string text; std::getline(stream, text, ';');) part.push_back(text);
    const std::string& command = part.at(0);
    const auto number = [&] { return std::stoi(part.at(1)); };

    if (command == "new") {
      Draws draws(part.at(3));
      state_ = sim::new_game(number(), pile(part.at(2)), draws);
      return shown(state_);
    }
    if (command == "apply") {
      Draws draws(part.at(2));
      sim::apply(state_, to_sim(decoded<Move>(part.at(1))), draws);
      return shown(state_);
    }
    if (command == "show") return shown(state_);
    if (command == "view") return hex(from_sim(sim::view_of(state_, number())));
    if (command == "result") return ranked(state_);
    if (command == "rank") {
      sim::State table(static_cast<int>(part.size()) - 2);
      for (int seat : numbers(part.at(1))) table.forfeited.add(seat);
      for (int seat = 0; seat < table.seat_count; ++seat)
        table.treasures[seat] = pile(part[seat + 2]);
      return ranked(table);
    }
    if (command == "random") {
      std::vector<sim::Move> moves(number());
      for (sim::Move& move : moves) move = sim::random_move(state_, random_);
      return joined(moves);
    }
    if (command == "play_out") {
      sim::State copy = state_;
      sim::play_out_randomly(copy, number(), random_);
      return shown(copy);
    }
    if (command == "play_last") {
      sim::State copy = state_;
      Draws draws(part.at(2));
      int asked = 0;
      sim::play_out(copy, number(), draws,
                    [&](const sim::State&, const sim::Move&) { return ++asked; });
      return shown(copy);
    }
    if (command == "decide") return bot_.decide(number(), decoded<Decision>(part.at(2)));
    throw std::logic_error("unknown command: " + line);
  }

 private:
  sim::State state_;
  sim::Random random_{1};
  Sampler bot_;
};

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  Driver driver;
  for (std::string line; std::getline(std::cin, line);) {
    try {
      std::cout << driver.answer(line) << '\n';
    } catch (const sim::Error& error) {
      std::cout << "error " << error.what() << '\n';
    }
  }
}
