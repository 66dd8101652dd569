//! The trait that a strategy implements, and what the runtime lends it.

use std::time::{Duration, Instant};

use crate::proto::GameStart;
use crate::{Card, Event, GameResult, Move, View};

/// One seat in one game. Each game gets a new value, so keep what you remember in `self`.
///
/// A panic in any method forfeits that game alone.
pub trait Bot {
    /// How many games may be under way at once. Lower it if each takes much memory.
    const MAX_GAMES: i32 = 512;

    /// Called when a game starts.
    fn new(game: &mut Game) -> Self;

    /// Returns one of `moves`: two or more, all of one kind.
    fn choose(&mut self, game: &mut Game, view: &View, moves: &[Move]) -> Move;

    /// Called with each event in order, your own moves too, before the next `choose`.
    fn on_event(&mut self, _game: &mut Game, _event: &Event) {}

    /// Called after the last event.
    fn on_end(&mut self, _game: &mut Game, _result: &GameResult) {}
}

/// The facts of one game, with its generator, its clock and its notes.
#[derive(Debug)]
pub struct Game {
    /// Your seat, from 0.
    pub seat: usize,
    pub seat_count: usize,
    /// All 63 cards in play.
    pub cards: Vec<Card>,
    /// Seeded by the referee, so that a game can be repeated.
    pub random: fastrand::Rng,
    pub(crate) deadline: Instant,
    pub(crate) note: String,
}

impl Game {
    /// The runtime calls this, and so can a unit test, which gets 100 ms on the clock.
    pub fn new(start: &GameStart) -> Self {
        Self {
            seat: start.seat as usize,
            seat_count: start.seat_count as usize,
            cards: start.cards().collect(),
            random: fastrand::Rng::with_seed(start.random_seed as u64),
            deadline: Instant::now() + Duration::from_millis(100),
            note: String::new(),
        }
    }

    /// What is left of this decision's share of the clock, without the reserve.
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Shows a line beside this move in the replay. No other bot sees it.
    pub fn note(&mut self, text: impl AsRef<str>) {
        if !self.note.is_empty() {
            self.note.push('\n');
        }
        self.note.push_str(text.as_ref());
    }
}
