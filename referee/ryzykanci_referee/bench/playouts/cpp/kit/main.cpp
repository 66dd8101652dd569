// Times the simulator. `bench/simulators.py` says what it reads and prints.
#include <chrono>
#include <iostream>
#include <vector>

#include "simulator/playout.h"

using namespace ryzykanci;

int main() {
  using Clock = std::chrono::steady_clock;
  constexpr int kGames = 100;
  sim::Random random(1);
  std::vector<sim::State> starts(kGames);
  for (sim::State& start : starts) start = sim::new_game(4, sim::standard_deck(), random);

  for (long long playouts = 0; std::cin >> playouts;) {
    const Clock::time_point started = Clock::now();
    long long cards = 0;
    for (long long i = 0; i < playouts; ++i) {
      sim::State state = starts[i % kGames];
      sim::play_out_randomly(state, 1, random);
      cards += state.treasures[0].size();
    }
    const std::chrono::duration<double> taken = Clock::now() - started;
    std::cout << taken.count() << ' ' << cards << '\n' << std::flush;
  }
}
