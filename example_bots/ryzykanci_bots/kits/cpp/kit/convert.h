// Between the protocol's types and the simulator's: to_sim goes there, and from_sim comes back.
// What no game has, such as a hidden card or an unset move, throws a sim::Error.
#pragma once

#include "kit/rules.h"
#include "ryzykanci/v1/game.pb.h"
#include "simulator/events.h"
#include "simulator/view.h"

namespace ryzykanci {

sim::Card to_sim(Card card);
sim::Character to_sim(Character character);
sim::Threat to_sim(Threat threat);
sim::Pile to_sim(const Cards& cards);
sim::Move to_sim(const Move& move);
sim::View to_sim(const View& view);
sim::Event to_sim(const Event& event);

Card from_sim(sim::Card card);
Character from_sim(sim::Character character);
Threat from_sim(sim::Threat threat);
Cards from_sim(const sim::Pile& pile);
Move from_sim(const sim::Move& move);
View from_sim(const sim::View& view);

}  // namespace ryzykanci
