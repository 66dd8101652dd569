//! Cards, scores and threats.

use crate::{Card, Character, Symbol, Threat};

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
    let cards = pile.iter().filter_map(|&card| card.try_into().ok());
    cards.collect::<simulator::Pile>().score()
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
        match (simulator::Threat::try_from(self), card.try_into()) {
            (Ok(threat), Ok(card)) => threat.preys_on(card),
            _ => false,
        }
    }
}
