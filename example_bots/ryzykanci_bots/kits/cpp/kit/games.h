// Turns the referee's batches of decisions into calls on one Bot a game.
#pragma once

#include <memory>
#include <unordered_map>

#include "kit/bot.h"
#include "ryzykanci/v1/referee.pb.h"

namespace ryzykanci {

class Games {
 public:
  BotMessage answer(const RefereeMessage& message);

 private:
  void decide(const Decision& decision, Bot::Clock::time_point deadline, Answer& answer);
  void finish(const GameOver& over, Bot::Clock::time_point deadline);

  std::unordered_map<int, std::unique_ptr<Bot>> bots_;
};

}  // namespace ryzykanci
