//! The whole game, for bots that search, and what one seat can know of it.
//!
//! A [`State`] is a flat value: assign it to copy it. Playing it out allocates nothing.
//! This crate knows nothing of the protocol. The kit converts to and from its types.

mod cards;
mod chance;
mod error;
mod events;
mod knowledge;
mod moves;
mod piles;
mod playout;
mod scoring;
mod seats;
mod state;
mod threats;
mod unseen;
mod view;

pub use cards::{Card, Character, Symbol, standard_deck};
pub use chance::{Chance, Random};
pub use error::Error;
pub use events::Event;
pub use knowledge::Knowledge;
pub use moves::{Move, Side};
pub use piles::{Deck, Pile, Row};
pub use scoring::{GameResult, rank};
pub use seats::{MAX_SEATS, Seats};
pub use state::{ROUNDS, State};
pub use threats::{Threat, Threats};
pub use unseen::{Layout, Slot};
pub use view::{Player, View};
