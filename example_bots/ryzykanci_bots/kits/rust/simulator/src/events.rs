//! What happens in a game, as one seat sees it.

use crate::{Card, Move, Pile, Threats};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    RoundStarted {
        first_seat: usize,
        round: usize,
        threats: Threats,
        /// By seat, with `None` for a hand that was not seen.
        hands: Vec<Option<Pile>>,
        hand_size: usize,
        /// Whether the discards were shuffled and put under the deck before the deal.
        reshuffled: bool,
    },
    Moved {
        seat: usize,
        made: Move,
    },
    /// Another seat's `BuryCard`.
    BuriedUnseen {
        seat: usize,
    },
    /// A `GiveCard` between two other seats.
    GaveUnseen {
        seat: usize,
    },
    /// A `ReturnCard` between two other seats.
    ReturnedUnseen {
        seat: usize,
    },
    CardDrawn {
        seat: usize,
        card: Option<Card>,
    },
    HandReceived {
        seat: usize,
        cards: Option<Pile>,
    },
    Stuck {
        seat: usize,
        cards: Pile,
    },
    ExpeditionEnded {
        seat: usize,
        lost: Pile,
        banked: Pile,
    },
    Forfeited {
        seat: usize,
    },
}

impl Event {
    /// Whom it is about.
    pub fn seat(&self) -> usize {
        match *self {
            Self::RoundStarted {
                first_seat: seat, ..
            }
            | Self::Moved { seat, .. }
            | Self::BuriedUnseen { seat }
            | Self::GaveUnseen { seat }
            | Self::ReturnedUnseen { seat }
            | Self::CardDrawn { seat, .. }
            | Self::HandReceived { seat, .. }
            | Self::Stuck { seat, .. }
            | Self::ExpeditionEnded { seat, .. }
            | Self::Forfeited { seat } => seat,
        }
    }
}
