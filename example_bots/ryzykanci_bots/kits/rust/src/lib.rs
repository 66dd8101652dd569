//! What a bot for Ryzykanci needs: the game's types, its rules of scoring, and the runtime.
//!
//! A bot that searches also uses the [`simulator`], through [`Game::sample`].

mod bot;
mod convert;
mod rules;
mod runtime;

/// Generated from `proto/`. A field that holds an enum is a number, and the method of the same
/// name gives the enum: `play.card()`, or `view.hand()` for an iterator of cards.
pub mod proto {
    tonic::include_proto!("ryzykanci.v1");
}

pub use bot::{Bot, Game};
pub use proto::event::Kind as Event;
pub use proto::r#move::Kind as Move;
pub use proto::{Card, Character, GameResult, Player, Side, Symbol, Threat, View};
pub use rules::score;
pub use runtime::run;
pub use simulator;

impl View {
    /// Your own row, left to right.
    pub fn expedition(&self) -> impl Iterator<Item = Card> {
        self.players[self.seat as usize].expedition()
    }
}

impl proto::Moved {
    /// The move that was made, unless it is of an unknown kind.
    pub fn kind(&self) -> Option<Move> {
        self.r#move?.kind
    }
}
