//! The trait that a strategy implements, and what the runtime lends it.

use std::time::{Duration, Instant};

use simulator::{Error, Knowledge, Random, State};

use crate::convert;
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
    /// Events that the knowledge has not had. Most bots never ask for it.
    unread: Vec<Event>,
    knowledge: Option<Box<Knowledge>>,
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
            unread: Vec::new(),
            knowledge: None,
        }
    }

    /// What is left of this decision's share of the clock, without the reserve.
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// A whole game that agrees with all that you have seen, with the rest drawn at random.
    /// With no events, as in a unit test, it agrees with the view alone.
    ///
    /// It fails if the view or the moves contradict the events.
    pub fn sample(&mut self, view: &View, moves: &[Move]) -> Result<State, Error> {
        let moves: Result<Vec<_>, _> = moves.iter().map(|&legal| legal.try_into()).collect();
        let mut random = Random::new(self.random.u64(..));
        self.knowledge()?
            .sample(&view.try_into()?, &moves?, &mut random)
    }

    /// What your seat can know, up to this decision.
    pub fn knowledge(&mut self) -> Result<&Knowledge, Error> {
        let knowledge = match &mut self.knowledge {
            Some(knowledge) => knowledge,
            none => {
                let numbers: Vec<i32> = self.cards.iter().map(|&card| card.into()).collect();
                none.insert(Box::new(Knowledge::new(convert::cards(&numbers)?)))
            }
        };
        for event in &self.unread {
            knowledge.observe(event.try_into()?)?;
        }
        self.unread.clear();
        Ok(knowledge)
    }

    /// Keeps an event for [`Self::knowledge`]. The runtime calls this, and so can a unit test.
    pub fn observe(&mut self, event: Event) {
        self.unread.push(event);
    }

    /// Shows a line beside this move in the replay. No other bot sees it.
    pub fn note(&mut self, text: impl AsRef<str>) {
        if !self.note.is_empty() {
            self.note.push('\n');
        }
        self.note.push_str(text.as_ref());
    }
}
