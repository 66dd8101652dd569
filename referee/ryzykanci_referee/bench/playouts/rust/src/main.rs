//! Times the simulator. `bench/simulators.py` says what it reads and prints.

use std::time::Instant;

use ryzykanci::simulator::{Random, State, standard_deck};

fn main() {
    let mut random = Random::new(1);
    let starts: Vec<State> = (0..100)
        .map(|_| State::new(4, &standard_deck(), &mut random).unwrap())
        .collect();
    for line in std::io::stdin().lines() {
        let playouts: usize = line.unwrap().parse().unwrap();
        let (started, mut cards) = (Instant::now(), 0);
        for start in starts.iter().cycle().take(playouts) {
            let mut state = *start;
            state.play_out_randomly(1, &mut random);
            cards += state.treasures[0].len();
        }
        println!("{} {cards}", started.elapsed().as_secs_f64());
    }
}
