//! Points, places and the winner.

use std::array;

use crate::piles::cards_in;
use crate::{MAX_SEATS, Pile, Seats, Symbol};

const SET_SIZE: usize = 3;
const SET_BONUS: usize = 4;

impl Pile {
    /// What it is worth at the end of the game.
    pub fn score(&self) -> i32 {
        let artifacts = Symbol::ARTIFACTS.map(|kind| self.count_symbol(kind));
        let artifact_points = artifacts.iter().map(|n| n + n / SET_SIZE * SET_BONUS);
        let map_points = cards_in(self.bits & Symbol::Map.bits())
            .map(|map| self.count(map) * self.count_character(map.character()));
        self.gem_points() + artifact_points.chain(map_points).sum::<usize>() as i32
    }

    pub fn gem_points(&self) -> i32 {
        let count = |gems| self.count_symbol(gems) as i32;
        count(Symbol::OneGem) + 2 * count(Symbol::TwoGems) + 3 * count(Symbol::ThreeGems)
    }
}

/// The arrays are by seat, with 0 for a seat that the game lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// `None` when everyone is disqualified or has forfeited.
    pub winner: Option<usize>,
    /// 1 + the number of seats placed ahead. Equal places are a draw.
    pub places: [usize; MAX_SEATS],
    pub scores: [i32; MAX_SEATS],
    pub disqualified: Seats,
}

/// Scores the treasures of up to five seats, and places them.
pub fn rank(treasures: &[Pile], forfeited: Seats) -> GameResult {
    let seats = Seats::first(treasures.len());
    // What ties are broken by. Lower is better in each part.
    let keys: [_; MAX_SEATS] = array::from_fn(|seat| match treasures.get(seat) {
        Some(pile) => (-pile.score(), pile.len(), pile.gem_points()),
        None => (0, 0, 0),
    });

    let mut left: Seats = seats.iter().filter(|&s| !forfeited.contains(s)).collect();
    let (mut winner, mut disqualified) = (None, Seats::NONE);
    let mut leader = left.iter().min_by_key(|&seat| keys[seat]);
    while let Some(seat) = leader {
        let level: Seats = left.iter().filter(|&s| keys[s] == keys[seat]).collect();
        if level.len() == 1 {
            winner = leader;
            break;
        }
        for seat in level.iter() {
            (left, disqualified) = (left.without(seat), disqualified.with(seat));
        }
        // Level leaders are out, and now the lowest score leads.
        leader = left
            .iter()
            .min_by_key(|&s| (-keys[s].0, keys[s].1, keys[s].2));
    }

    let standing = |seat| match seat {
        _ if winner == Some(seat) => (0, None),
        _ if left.contains(seat) => (1, Some(keys[seat])),
        _ if disqualified.contains(seat) => (2, None),
        _ => (3, None),
    };
    let mut places = [0; MAX_SEATS];
    for seat in seats.iter() {
        let ahead = seats.iter().filter(|&s| standing(s) < standing(seat));
        places[seat] = 1 + ahead.count();
    }
    GameResult {
        winner,
        places,
        scores: keys.map(|key| -key.0),
        disqualified,
    }
}
