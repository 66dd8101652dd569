//! What treasures promise between two rounds.

use std::array;

use simulator::{Card, MAX_SEATS, Pile, ROUNDS, State, Symbol};

use crate::losses::max;

/// In points, what each of these will add to a final score.
pub struct Promise {
    card: f32,
    map: f32,
    /// By how many artifacts of one kind are not in a set.
    odd: [f32; 3],
    /// By a card's symbol and how many of those are not in a set: what it adds, colours aside.
    adds: [[f32; 3]; 8],
}

impl Promise {
    const fn new(card: f32, map: f32, one: f32, two: f32) -> Self {
        let artifact = [1.0 + one, 1.0 + two - one, 5.0 - two];
        let adds = by_symbol(artifact, 1.0 + map);
        Self {
            card,
            map,
            odd: [0.0, one, two],
            adds,
        }
    }
}

const fn by_symbol(artifact: [f32; 3], map: f32) -> [[f32; 3]; 8] {
    [
        [1.0; 3], [2.0; 3], [3.0; 3], artifact, artifact, artifact, artifact, [map; 3],
    ]
}

// `scripts/fit_win_chance.py` fits these two tables. Both are by the number of rounds left.
pub static PROMISES: [Promise; ROUNDS] = [
    Promise::new(0.0, 0.0, 0.0, 0.0),
    Promise::new(-0.02, 0.52, 0.28, 1.62),
    Promise::new(0.14, 1.08, 0.72, 2.34),
];
/// For 2 to 5 seats, the lead that makes a seat e times as likely to win as another.
const SPREADS: [[f32; 4]; ROUNDS] = [[0.0; 4], [2.75, 2.44, 2.46, 2.25], [3.86, 3.45, 3.42, 3.22]];

/// What scoring needs to know of a pile. Each number holds eight counts of a byte each, and
/// nothing here branches, because a playout asks for a thousand values.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    symbols: u64,
    colours: u64,
    /// By colour.
    maps: u64,
}

impl Tally {
    pub fn of(pile: &Pile) -> Self {
        pile.iter().fold(Self::default(), Self::with)
    }

    #[inline(always)]
    fn of_card(card: Card) -> Self {
        let (symbol, colour) = (card.index() % 8, card.index() / 8);
        Self {
            symbols: 1 << (8 * symbol),
            colours: 1 << (8 * colour),
            maps: u64::from(symbol == Symbol::Map as usize) << (8 * colour),
        }
    }

    #[inline(always)]
    pub fn with(self, card: Card) -> Self {
        let one = Self::of_card(card);
        Self {
            symbols: self.symbols + one.symbols,
            colours: self.colours + one.colours,
            maps: self.maps + one.maps,
        }
    }

    #[inline(always)]
    pub fn without(self, card: Card) -> Self {
        let one = Self::of_card(card);
        Self {
            symbols: self.symbols - one.symbols,
            colours: self.colours - one.colours,
            maps: self.maps - one.maps,
        }
    }

    /// The kits' rule of thumb for what a card adds.
    #[inline(always)]
    pub fn worth(&self, card: Card) -> f32 {
        static WORTHS: [[f32; 3]; 8] = by_symbol([1.5, 2.0, 4.0], 2.0);
        self.own_points(card, &WORTHS)
    }

    /// The points that a card adds, and what it promises for later.
    #[inline(always)]
    pub fn value(&self, card: Card, promise: &Promise) -> f32 {
        let from_maps = count(self.maps, card.index() / 8);
        self.own_points(card, &promise.adds) + f32::from(from_maps) + promise.card
    }

    #[inline(always)]
    fn own_points(&self, card: Card, table: &[[f32; 3]; 8]) -> f32 {
        let (symbol, colour) = (card.index() % 8, card.index() / 8);
        let as_map = count(self.colours, colour) * u8::from(symbol == Symbol::Map as usize);
        table[symbol][usize::from(count(self.symbols, symbol) % 3)] + f32::from(as_map)
    }
}

#[inline(always)]
fn count(counts: u64, index: usize) -> u8 {
    (counts >> (8 * index)) as u8
}

fn promised(treasure: &Pile, promise: &Promise) -> f32 {
    let odd = Symbol::ARTIFACTS.map(|kind| promise.odd[treasure.count_symbol(kind) % 3]);
    promise.card * treasure.len() as f32
        + promise.map * treasure.count_symbol(Symbol::Map) as f32
        + odd.iter().sum::<f32>()
}

/// Each seat's chance to win, by its treasure alone. Once the game is over, it is 1 or 0.
pub fn win_chances(state: &State, scores: &[f32; MAX_SEATS]) -> [f32; MAX_SEATS] {
    if state.is_over() {
        let winner = state.result().winner;
        return array::from_fn(|seat| (winner == Some(seat)).into());
    }
    let left = (ROUNDS + 1 - state.round).min(ROUNDS - 1);
    let spread = SPREADS[left][state.seat_count - 2];
    let outlooks: [f32; MAX_SEATS] = array::from_fn(|seat| {
        if seat >= state.seat_count || state.forfeited.contains(seat) {
            return f32::MIN;
        }
        (scores[seat] + promised(&state.treasures[seat], &PROMISES[left])) / spread
    });
    let best = outlooks.into_iter().fold(0.0, max);
    let odds = outlooks.map(|own| (own - best).exp());
    let total = odds.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    odds.map(|own| own / total)
}

pub fn scores(state: &State) -> [f32; MAX_SEATS] {
    array::from_fn(|seat| {
        if seat < state.seat_count {
            state.treasures[seat].score() as f32
        } else {
            0.0
        }
    })
}
