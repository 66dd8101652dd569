// The class that a strategy derives from.
#pragma once

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "kit/convert.h"
#include "kit/rules.h"
#include "ryzykanci/v1/game.pb.h"
#include "ryzykanci/v1/referee.pb.h"
#include "simulator/simulator.h"

namespace ryzykanci {

using Moves = google::protobuf::RepeatedPtrField<Move>;

// One seat in one game. An exception forfeits that game alone.
class Bot {
 public:
  using Clock = std::chrono::steady_clock;

  virtual ~Bot() = default;

  // Returns an index into `moves`: two or more, all of one kind.
  virtual int choose(const View& view, const Moves& moves) = 0;

  // Called first. Set up here: the protected members are not ready in a constructor.
  virtual void on_start() {}
  // Called with each event in order, your own moves too, before the next `choose`.
  virtual void on_event(const Event& /*event*/) {}
  // Called after the last event.
  virtual void on_end(const GameResult& /*result*/) {}

  // The runtime calls these two, which call on_start and on_event. So can a unit test.
  void start_game(const GameStart& start);
  void receive_event(const Event& event);

 protected:
  int seat() const { return seat_; }
  int seat_count() const { return seat_count_; }
  // All 63 cards in play.
  const Cards& all_cards() const { return all_cards_; }

  // A generator that the referee seeds, so that a game can be repeated.
  std::mt19937& rng() { return rng_; }

  // What is left of this decision's share of the clock, without the reserve.
  std::chrono::duration<double> time_left() const {
    return std::max(deadline_ - Clock::now(), Clock::duration::zero());
  }

  // A whole game that agrees with all that you have seen, with the rest drawn from rng().
  // With no events, as in a unit test, it agrees with the view alone, and with the standard deck
  // unless start_game gave another. It throws if the view or the moves contradict the events.
  sim::State sample(const View& view, const Moves& moves);

  // What your seat can know, up to the latest event.
  const sim::Knowledge& knowledge();

  // Shows a line beside this move in the replay. No other bot sees it.
  void note(std::string_view text) {
    if (!note_.empty()) note_ += '\n';
    note_ += text;
  }

 private:
  friend class Games;

  // The runtime sets these. The defaults serve a bot that a unit test has made.
  int seat_ = 0;
  int seat_count_ = 2;
  Cards all_cards_;
  std::mt19937 rng_;
  Clock::time_point deadline_ = Clock::now() + std::chrono::milliseconds(100);
  std::string note_;

  // Most bots never ask for the knowledge, so events wait as bytes, which are the cheapest to keep.
  std::vector<std::string> events_;
  std::size_t events_read_ = 0;
  std::optional<sim::Knowledge> knowledge_;
};

}  // namespace ryzykanci

// Makes the bot for one game. strategy.cpp defines it.
std::unique_ptr<ryzykanci::Bot> make_bot();
