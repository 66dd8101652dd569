//! Characters, symbols and cards.

use std::fmt;

use crate::Pile;

/// Each character is also a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Character {
    Reporter,
    Adventurer,
    Guide,
    Aeronaut,
    Professor,
    Collector,
    Hunter,
}

impl Character {
    pub const ALL: [Self; 7] = [
        Self::Reporter,
        Self::Adventurer,
        Self::Guide,
        Self::Aeronaut,
        Self::Professor,
        Self::Collector,
        Self::Hunter,
    ];

    /// Its cards, as a set of [`Card::bit`]s.
    pub(crate) const fn bits(self) -> u64 {
        0xFF << (8 * self as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    OneGem,
    TwoGems,
    ThreeGems,
    Ankh,
    Chalice,
    Ring,
    Statuette,
    Map,
}

impl Symbol {
    pub const ALL: [Self; 8] = [
        Self::OneGem,
        Self::TwoGems,
        Self::ThreeGems,
        Self::Ankh,
        Self::Chalice,
        Self::Ring,
        Self::Statuette,
        Self::Map,
    ];
    pub const ARTIFACTS: [Self; 4] = [Self::Ankh, Self::Chalice, Self::Ring, Self::Statuette];

    /// Its cards, as a set of [`Card::bit`]s.
    pub(crate) const fn bits(self) -> u64 {
        0x01_0101_0101_0101 << self as u8
    }
}

/// A character with a symbol. Equal cards cannot be told apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(pub(crate) u8);

impl Card {
    pub const fn new(character: Character, symbol: Symbol) -> Self {
        Self(8 * character as u8 + symbol as u8)
    }

    pub const fn character(self) -> Character {
        Character::ALL[self.index() / 8]
    }

    pub const fn symbol(self) -> Symbol {
        Symbol::ALL[self.index() % 8]
    }

    /// From 0 to 55, for tables of your own.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The protocol's number for it.
    pub const fn number(self) -> u8 {
        11 + self.0 / 8 * 10 + self.0 % 8
    }

    pub fn from_number(number: i32) -> Option<Self> {
        let (character, symbol) = (number / 10, number % 10);
        let exists = (1..=7).contains(&character) && (1..=8).contains(&symbol);
        exists.then(|| Self((8 * (character - 1) + symbol - 1) as u8))
    }

    /// Its place in a 64-bit set of cards: a byte for each character, and a bit for each symbol.
    pub(crate) const fn bit(self) -> u64 {
        1 << self.0
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}{:?}", self.character(), self.symbol())
    }
}

/// Every symbol once, and a second map, for each character.
pub fn standard_deck() -> Pile {
    let symbols = || Symbol::ALL.into_iter().chain([Symbol::Map]);
    (Character::ALL.into_iter())
        .flat_map(|character| symbols().map(move |symbol| Card::new(character, symbol)))
        .collect()
}
