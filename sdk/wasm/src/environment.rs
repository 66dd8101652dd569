//! The games of `vector_env`, which has a WebAssembly instance to itself.

use std::cell::RefCell;

use simulator::{Chance, Error, MAX_SEATS, Move, Pile, Random, State};

use crate::features::Treasures;
use crate::memory::Memories;
use crate::observation::{ACTION_COUNT, OBSERVATION_SIZE, action, observe};
use crate::policy::Policy;
use crate::wire::Reader;

thread_local! {
    static TABLES: RefCell<Option<(Setup, Vec<Game>)>> = const { RefCell::new(None) };
}

struct Setup {
    seat_count: usize,
    cards: Pile,
    /// `None` in self-play.
    opponents: Option<Policy>,
}

struct Game {
    state: State,
    random: Random,
    memories: Memories,
    scores: [i32; MAX_SEATS],
    /// The learner's seat. In self-play, the one that was asked last.
    seat: usize,
}

impl Game {
    fn new(setup: &Setup, mut random: Random) -> Result<Self, Error> {
        let state = State::new(setup.seat_count, &setup.cards, &mut random)?;
        let seat = (setup.opponents.as_ref()).map_or(0, |_| random.below(setup.seat_count));
        let (memories, scores) = (Memories::new(), [0; MAX_SEATS]);
        let mut game = Self {
            state,
            random,
            memories,
            scores,
            seat,
        };
        game.advance(setup)?;
        Ok(game)
    }

    fn apply(&mut self, chosen: Move) -> Result<(), Error> {
        let seat = self.state.seat;
        self.memories
            .apply(&mut self.state, chosen, &mut self.random)?;
        if let Move::FaceThreat { .. } = chosen {
            self.scores[seat] = self.state.treasures[seat].score();
        }
        Ok(())
    }

    /// Makes the opponents' moves, and those that have no alternative.
    fn advance(&mut self, setup: &Setup) -> Result<(), Error> {
        loop {
            let state = &self.state;
            let (mut count, mut next) = (0, None);
            state.for_each_move(|legal| (count, next) = (count + 1, Some(legal)));
            match &setup.opponents {
                Some(policy) if count > 1 && state.seat != self.seat => {
                    next = policy.choose(state, &Treasures::of(state), &mut self.random);
                }
                _ if count > 1 => {
                    self.seat = state.seat;
                    return Ok(());
                }
                _ => {}
            }
            let Some(chosen) = next else { return Ok(()) };
            self.apply(chosen)?;
        }
    }

    fn decode(&self, wanted: usize) -> Option<Move> {
        let mut found = None;
        self.state.for_each_move(|legal| {
            if action(&self.state, legal).1 == Some(wanted) {
                found = Some(legal);
            }
        });
        found
    }

    /// A record of `_RECORD` in `vector.py`.
    fn put(&self, out: &mut Vec<u8>, index: usize) {
        let winner = self
            .state
            .is_over()
            .then(|| self.state.result().winner)
            .flatten();
        let head = [
            index as i32,
            self.seat as i32,
            winner.map_or(-1, |seat| seat as i32),
        ];
        out.extend_from_slice(head.map(i32::to_le_bytes).as_flattened());
        out.extend_from_slice(self.scores.map(i32::to_le_bytes).as_flattened());
        let start = out.len();
        out.resize(start + OBSERVATION_SIZE + ACTION_COUNT, 0);
        let (numbers, mask) = out[start..].split_first_chunk_mut().unwrap();
        let mask = mask.try_into().unwrap();
        observe(
            &self.state,
            &self.memories,
            &self.scores,
            self.seat,
            numbers,
            mask,
        );
    }
}

/// Answers with a record for each game.
pub fn reset_games(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let setup = Setup {
        seat_count: request.number(),
        cards: request.cards(),
        opponents: (request.number() == 1).then(|| Policy::read(request)),
    };
    let games: Result<Vec<Game>, Error> = request.list(|reader| Game::new(&setup, reader.random()));
    let games = games?;
    (games.iter().enumerate()).for_each(|(index, game)| game.put(out, index));
    TABLES.set(Some((setup, games)));
    Ok(())
}

/// Answers with a record for each game, and then with the last record of each that ended.
pub fn step_games(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    TABLES.with_borrow_mut(|tables| {
        let (setup, games) = tables
            .as_mut()
            .ok_or_else(|| Error::impossible("call reset first"))?;
        let mut moves = Vec::with_capacity(games.len());
        for (index, game) in games.iter().enumerate() {
            let action = request.number();
            moves.push(game.decode(action).ok_or_else(|| {
                let why = "choose one whose mask is 1";
                Error::impossible(format!(
                    "action {} is not legal in game {index}: {why}",
                    action as i32
                ))
            })?);
        }
        let mut ended = Vec::new();
        for (index, (game, chosen)) in games.iter_mut().zip(moves).enumerate() {
            game.apply(chosen)?;
            game.advance(setup)?;
            if game.state.is_over() {
                game.put(&mut ended, index);
            }
            while game.state.is_over() {
                *game = Game::new(setup, game.random.clone())?;
            }
            game.put(out, index);
        }
        out.append(&mut ended);
        Ok(())
    })
}
