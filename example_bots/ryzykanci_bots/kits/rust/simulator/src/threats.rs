//! The twelve threats and what each takes.

use std::fmt;

use crate::piles::members;
use crate::{Card, Chance, Character, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Threat {
    Trap,
    Sandstorm,
    RopeBridge,
    Swamp,
    SpiderNest,
    CollapsingTemple,
    Volcano,
    Jaguar,
    CrashLanding,
    Native,
    Avalanche,
    Storm,
}

impl Threat {
    pub const ALL: [Self; 12] = [
        Self::Trap,
        Self::Sandstorm,
        Self::RopeBridge,
        Self::Swamp,
        Self::SpiderNest,
        Self::CollapsingTemple,
        Self::Volcano,
        Self::Jaguar,
        Self::CrashLanding,
        Self::Native,
        Self::Avalanche,
        Self::Storm,
    ];

    /// Whether it takes this card wherever it lies.
    #[inline]
    pub const fn preys_on(self, card: Card) -> bool {
        use Character::*;
        use Symbol::*;

        let prey = match self {
            Self::Trap | Self::Sandstorm | Self::RopeBridge => 0,
            Self::Swamp => Chalice.bits() | Statuette.bits(),
            Self::SpiderNest => Ring.bits() | Statuette.bits(),
            Self::CollapsingTemple => Chalice.bits() | Ankh.bits(),
            Self::Volcano => Ring.bits() | Ankh.bits(),
            Self::Jaguar => Map.bits(),
            Self::CrashLanding => OneGem.bits() | TwoGems.bits(),
            Self::Native => OneGem.bits() | ThreeGems.bits(),
            Self::Avalanche => Adventurer.bits() | Collector.bits() | Hunter.bits(),
            Self::Storm => Guide.bits() | Aeronaut.bits() | Professor.bits(),
        };
        prey & card.bit() != 0
    }

    /// Whether it takes the card at `index` of a row.
    ///
    /// `position` is the left one of a Rope bridge's two. A Sandstorm's two are drawn at random,
    /// so the first two stand in for them here.
    #[inline]
    pub fn takes(self, row: &[Card], position: usize, index: usize) -> bool {
        match self {
            Self::Trap => row.len() > 1 && (index == 0 || index == row.len() - 1),
            Self::Sandstorm => row.len() > 1 && index < 2,
            Self::RopeBridge => row.len() > 1 && (index == position || index == position + 1),
            _ => self.preys_on(row[index]),
        }
    }
}

/// A set of threats.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Threats(u16);

impl Threats {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((1 << Threat::ALL.len()) - 1);

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn contains(self, threat: Threat) -> bool {
        self.0 & Self::from(threat).0 != 0
    }

    #[inline]
    pub fn with(self, others: impl Into<Self>) -> Self {
        Self(self.0 | others.into().0)
    }

    #[inline]
    pub fn without(self, others: impl Into<Self>) -> Self {
        Self(self.0 & !others.into().0)
    }

    /// Those that take this card wherever it lies.
    #[inline]
    pub fn preying_on(self, card: Card) -> Self {
        const BY_CARD: [u16; 56] = {
            let (mut sets, mut pair) = ([0; 56], 0);
            while pair < 56 * 12 {
                let (card, threat) = (pair / 12, pair % 12);
                sets[card] |= (Threat::ALL[threat].preys_on(Card(card as u8)) as u16) << threat;
                pair += 1;
            }
            sets
        };
        Self(self.0 & BY_CARD[card.index()])
    }

    /// Sorted.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Threat> {
        members(self.0.into()).map(|index| Threat::ALL[index])
    }

    /// So many of them, at random.
    pub(crate) fn draw(self, count: usize, chance: &mut impl Chance) -> Self {
        let (mut left, len) = ([Threat::Trap; 12], self.len());
        (left.iter_mut().zip(self.iter())).for_each(|(place, threat)| *place = threat);
        for next in 0..count {
            left.swap(next, next + chance.below(len - next));
        }
        left[..count].iter().copied().collect()
    }
}

impl From<Threat> for Threats {
    #[inline]
    fn from(threat: Threat) -> Self {
        Self(1 << threat as u8)
    }
}

impl FromIterator<Threat> for Threats {
    fn from_iter<T: IntoIterator<Item = Threat>>(threats: T) -> Self {
        threats.into_iter().fold(Self::NONE, Self::with)
    }
}

impl fmt::Debug for Threats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
