//! Your bot, a determinized Monte Carlo search: imagine the hidden cards, try each move there, play
//! the round out, and keep the move that does best on average.
//!
//! Edit `policy`, which is how everyone is imagined to play, and `promise`, which values a treasure.
//! It uses its clock, unless `PLAYOUTS` is set. bot.toml describes that and its other parameters.

use std::sync::LazyLock;

use ryzykanci::simulator::{self as sim, Card, ROUNDS, Random, State, Symbol};
use ryzykanci::{Bot, Game, Move, View};

/// The part of the clock that is left unused.
const SPARE: f64 = 0.2;

static MAPS: LazyLock<f64> = LazyLock::new(|| parameter("MAPS", 0.6));
static ARTIFACTS: LazyLock<f64> = LazyLock::new(|| parameter("ARTIFACTS", 1.0));

/// One of bot.toml's parameters. A unit test gets the fallback.
fn parameter(name: &str, fallback: f64) -> f64 {
    std::env::var(name).map_or(fallback, |text| text.parse().expect(name))
}

pub struct Strategy {
    playouts: Option<usize>,
}

impl Bot for Strategy {
    fn new(_game: &mut Game) -> Self {
        let text = std::env::var("PLAYOUTS")
            .ok()
            .filter(|text| !text.is_empty());
        let playouts = text.map(|text| text.parse().expect("PLAYOUTS must be a whole number"));
        Self {
            playouts: playouts.filter(|&count| count > 0),
        }
    }

    fn choose(&mut self, game: &mut Game, view: &View, moves: &[Move]) -> Move {
        let spare = game.time_left().mul_f64(SPARE);
        let mut totals = vec![0.0; moves.len()];
        let mut worlds = 0;
        loop {
            // Every move gets the same world and the same dice, so that luck cancels out.
            let world = game.sample(view, moves).unwrap();
            let dice = Random::new(game.random.u64(..));
            for (total, &candidate) in totals.iter_mut().zip(moves) {
                *total += lead_after(candidate.try_into().unwrap(), world, dice.clone());
            }
            worlds += 1;
            let done = match self.playouts {
                Some(playouts) => worlds * moves.len() >= playouts,
                None => game.time_left() <= spare,
            };
            if done {
                break;
            }
        }
        let best = (0..moves.len())
            .max_by(|&a, &b| totals[a].total_cmp(&totals[b]))
            .unwrap();
        let lead = totals[best] / worlds as f64;
        game.note(format!("{worlds} worlds: a lead of {lead:+.1}"));
        moves[best]
    }
}

/// Plays the round out: how far is the mover then ahead of the others' mean?
fn lead_after(candidate: sim::Move, mut state: State, mut dice: Random) -> f64 {
    let (me, round) = (state.seat, state.round);
    state.apply(candidate, &mut dice).unwrap();
    state.play_out(round, &mut dice, policy);
    let promise_of = |seat| promise(&state.treasures[seat], round);
    let others = (0..state.seat_count).filter(|&seat| seat != me);
    promise_of(me) - others.map(promise_of).sum::<f64>() / (state.seat_count - 1) as f64
}

/// How much the seat in turn likes a move. Everyone makes the one that they like most.
fn policy(state: &State, candidate: sim::Move) -> f32 {
    use sim::Move::*;

    let row = &state.expeditions[state.seat];
    let worth = |card| worth(card, &state.treasures[state.seat]);
    match candidate {
        PlayCard { card, .. } => worth(card),
        SwapHands { target_seat } => state.hands[target_seat].len() as f32,
        TakeBack { position } => -worth(row[position]),
        SwapCards {
            position,
            target_seat,
            target_position,
        } => worth(state.expeditions[target_seat][target_position]) - worth(row[position]),
        BuryCard { card } | GiveCard { card, .. } | ReturnCard { card } => {
            if row.has(card.character()) {
                0.0
            } else {
                -worth(card)
            }
        }
        Intimidate { character } => row.has(character).into(),
        FaceThreat { threat, position } => (0..row.len())
            .filter(|&index| threat.takes(row, position, index))
            .map(|index| -worth(row[index]))
            .sum(),
    }
}

/// About how many points a card adds to a treasure.
fn worth(card: Card, treasure: &sim::Pile) -> f32 {
    match card.symbol() {
        Symbol::OneGem => 1.0,
        Symbol::TwoGems => 2.0,
        Symbol::ThreeGems => 3.0,
        Symbol::Map => 2.0 + treasure.count_character(card.character()) as f32,
        artifact => [1.5, 2.0, 4.0][treasure.count_symbol(artifact) % 3],
    }
}

/// A treasure's score after this round, and a guess at what its maps and odd artifacts will add.
fn promise(treasure: &sim::Pile, round: usize) -> f64 {
    let odd = Symbol::ARTIFACTS.map(|kind| [0.0, 0.5, 1.3][treasure.count_symbol(kind) % 3]);
    let maps = treasure.count_symbol(Symbol::Map) as f64;
    let later = *MAPS * maps + *ARTIFACTS * odd.iter().sum::<f64>();
    f64::from(treasure.score()) + (ROUNDS - round) as f64 * later
}

#[cfg(test)]
mod tests {
    use super::*;
    use ryzykanci::proto::GameStart;
    use sim::{Character, Pile, Threat};

    #[test]
    fn it_leaves_an_opponent_the_threat_that_hurts() {
        let mut state = State::new(2, &sim::standard_deck(), &mut Random::new(1)).unwrap();
        let gems = |character| Card::new(character, Symbol::ThreeGems);
        state.hands[0] = Pile::EMPTY;
        state.hands[1] = Pile::from_iter([gems(Character::Hunter)]);
        state.expeditions[1].push(gems(Character::Guide));
        state.threats = [Threat::Jaguar, Threat::Native].into_iter().collect();
        let face = |threat| {
            Move::from(sim::Move::FaceThreat {
                threat,
                position: 0,
            })
        };
        let mut game = Game::new(&GameStart {
            seat_count: 2,
            cards: sim::standard_deck()
                .iter()
                .map(|card| card.number().into())
                .collect(),
            ..GameStart::default()
        });

        let moves = [face(Threat::Jaguar), face(Threat::Native)];
        let mut bot = Strategy {
            playouts: Some(200),
        };

        assert_eq!(
            bot.choose(&mut game, &state.view(0).into(), &moves),
            moves[0]
        );
    }
}
