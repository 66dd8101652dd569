// What one seat can know from its events, and whole games that agree with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "simulator/events.h"
#include "simulator/unseen.h"
#include "simulator/view.h"

namespace ryzykanci::sim {

// A perfect memory of one seat's events.
class Knowledge {
 public:
  // For a game with these 63 cards.
  explicit Knowledge(const Pile& cards);

  const Pile& treasure(int seat) const;
  // The cards that were seen to go into a hand and must have stayed, then nullopt for the rest.
  std::vector<std::optional<Card>> hand(int seat) const;
  // Top first: nullopt, but for the cards that this seat buried.
  std::vector<std::optional<Card>> deck() const;

  // Takes in the seat's next event. The first of all is the start of round 1.
  // One that contradicts the others throws an Error, and so does every call after it.
  void observe(const Event& event);

  // A whole game at this decision that agrees with the events, or with no events, the view.
  State sample(const View& view, const std::vector<Move>& moves, Random& random) const;

 private:
  // A Collector's exchange, until a card is returned.
  struct Exchange {
    int collector;
    int target;
    std::optional<Card> gift;
  };

  void require_sound() const;
  void require_seat(int seat) const;
  State follow_to(const View& view, Random& random) const;

  void forget(int layout_limit);
  void catch_up();
  void follow(const RoundStarted& event);
  void follow(const Moved& event);
  void follow(const CardDrawn& event);
  void follow(const HandReceived& event);
  void follow(const Stuck& event);
  void follow(const ExpeditionEnded& event);
  void follow(const Forfeited& event);

  Pile cards_;
  std::vector<Event> events_;
  // Why an event was refused, if one was.
  std::string refusal_;

  // All that lies open. Its hands and its deck stay empty.
  State table_;
  Unseen unseen_;
  std::optional<Exchange> exchange_;
  // The threat that is being faced.
  std::optional<Threat> threat_;
};

}  // namespace ryzykanci::sim
