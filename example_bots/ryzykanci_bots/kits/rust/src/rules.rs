//! Cards, scores and threats.

use crate::{Card, Character, Symbol, Threat};

const SET_SIZE: i32 = 3;
const SET_BONUS: i32 = 4;

impl Card {
    /// Its colour. `Unspecified` for a card that you may not see.
    pub fn character(self) -> Character {
        Character::try_from(self as i32 / 10).unwrap_or_default()
    }

    /// `Unspecified` for a card that you may not see.
    pub fn symbol(self) -> Symbol {
        Symbol::try_from(self as i32 % 10).unwrap_or_default()
    }
}

/// What a pile is worth at the end of the game.
pub fn score(pile: &[Card]) -> i32 {
    use Symbol::*;

    let mut by_character = [0; Character::Hunter as usize + 1];
    let mut by_symbol = [0; Map as usize + 1];
    for card in pile {
        by_character[card.character() as usize] += 1;
        by_symbol[card.symbol() as usize] += 1;
    }
    let points = pile.iter().map(|card| match card.symbol() {
        gems @ (OneGem | TwoGems | ThreeGems) => gems as i32,
        Ankh | Chalice | Ring | Statuette => 1,
        Map => by_character[card.character() as usize],
        Unspecified => 0,
    });
    let sets = [Ankh, Chalice, Ring, Statuette].map(|kind| by_symbol[kind as usize] / SET_SIZE);
    points.sum::<i32>() + SET_BONUS * sets.iter().sum::<i32>()
}

impl Threat {
    /// Every equally likely loss from a row, each left to right: every pair for a Sandstorm, and
    /// otherwise just one loss, which may be empty.
    ///
    /// `position` is the left one of a Rope bridge's two cards. Other threats ignore it.
    ///
    /// # Panics
    ///
    /// If a Rope bridge meets a row of two or more that has no pair at `position`.
    pub fn outcomes(self, row: &[Card], position: usize) -> Vec<Vec<Card>> {
        match (self, row) {
            (Self::Trap, &[first, .., last]) => vec![vec![first, last]],
            (Self::RopeBridge, [_, _, ..]) => vec![row[position..position + 2].to_vec()],
            (Self::Sandstorm, [_, _, ..]) => (0..row.len())
                .flat_map(|i| (i + 1..row.len()).map(move |j| vec![row[i], row[j]]))
                .collect(),
            _ => vec![row.iter().copied().filter(|&c| self.preys_on(c)).collect()],
        }
    }

    /// Whether it takes this card wherever it lies.
    fn preys_on(self, card: Card) -> bool {
        use Character::*;
        use Symbol::*;

        match self {
            Self::Swamp => matches!(card.symbol(), Chalice | Statuette),
            Self::SpiderNest => matches!(card.symbol(), Ring | Statuette),
            Self::CollapsingTemple => matches!(card.symbol(), Chalice | Ankh),
            Self::Volcano => matches!(card.symbol(), Ring | Ankh),
            Self::Jaguar => matches!(card.symbol(), Map),
            Self::CrashLanding => matches!(card.symbol(), OneGem | TwoGems),
            Self::Native => matches!(card.symbol(), OneGem | ThreeGems),
            Self::Avalanche => matches!(card.character(), Adventurer | Collector | Hunter),
            Self::Storm => matches!(card.character(), Guide | Aeronaut | Professor),
            Self::Trap | Self::Sandstorm | Self::RopeBridge | Self::Unspecified => false,
        }
    }
}
