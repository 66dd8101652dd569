#include "kit/games.h"

#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ryzykanci {
namespace {

constexpr int kTextLimit = 1000;

// The length of the UTF-8 character that `text` begins with, or 0 if it is malformed.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7F >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

// Cuts text to the limit and mends it: one malformed byte would spoil the whole message.
std::string sendable(std::string_view text) {
  std::string result;
  for (int count = 0; count < kTextLimit && !text.empty(); ++count) {
    const std::size_t length = character_length(text);
    result += length > 0 ? text.substr(0, length) : "\xEF\xBF\xBD";
    text.remove_prefix(length > 0 ? length : 1);
  }
  return result;
}

// Prints and returns the message of the exception that is being handled.
std::string report(int game_id) {
  std::string text;
  try {
    throw;
  } catch (const std::exception& error) {
    text = error.what();
  } catch (const std::string& error) {
    text = error;
  } catch (const char* error) {
    text = error;
  } catch (...) {
    text = "an exception that is not a std::exception";
  }
  std::cerr << "Error in game " << game_id << ": " << text << '\n';
  return sendable(text);
}

void tell(Bot& bot, const google::protobuf::RepeatedPtrField<Event>& events) {
  for (const Event& event : events) bot.receive_event(event);
}

}  // namespace

BotMessage Games::answer(const RefereeMessage& message) {
  const std::chrono::milliseconds share(message.time_per_decision_ms());
  for (const GameOver& over : message.finished()) {
    try {
      finish(over, Bot::Clock::now() + share);
    } catch (...) {
      report(over.game_id());
    }
    bots_.erase(over.game_id());
  }

  BotMessage reply;
  Answers& answers = *reply.mutable_answers();
  for (const Decision& decision : message.decisions()) {
    Answer& answer = *answers.add_answers();
    answer.set_game_id(decision.game_id());
    const auto started = Bot::Clock::now();
    try {
      decide(decision, started + share, answer);
    } catch (...) {
      answer.set_error(report(decision.game_id()));
      bots_.erase(decision.game_id());
    }
    const auto microseconds = (Bot::Clock::now() - started) / std::chrono::microseconds(1);
    answer.set_microseconds(static_cast<std::uint32_t>(microseconds));
  }
  return reply;
}

void Games::decide(const Decision& decision, Bot::Clock::time_point deadline, Answer& answer) {
  std::unique_ptr<Bot>& bot = bots_[decision.game_id()];
  const bool is_new = bot == nullptr;
  if (is_new) bot = make_bot();
  bot->deadline_ = deadline;
  if (is_new) bot->start_game(decision.start());
  tell(*bot, decision.events());

  const Moves& moves = decision.legal_moves();
  const int index = bot->choose(decision.view(), moves);
  if (index < 0 || index >= moves.size()) {
    throw std::out_of_range("choose returned " + std::to_string(index) +
                            ", and must return an index into moves, from 0 to " +
                            std::to_string(moves.size() - 1));
  }
  answer.set_move_index(index);
  answer.set_note(sendable(bot->note_));
  bot->note_.clear();
}

void Games::finish(const GameOver& over, Bot::Clock::time_point deadline) {
  const auto found = bots_.find(over.game_id());
  if (found == bots_.end()) return;
  Bot& bot = *found->second;
  bot.deadline_ = deadline;
  tell(bot, over.events());
  bot.on_end(over.result());
}

}  // namespace ryzykanci
