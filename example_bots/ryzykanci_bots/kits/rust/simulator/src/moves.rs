//! What a player can choose, and the legal moves of each kind of choice.

use std::ops::Range;

use crate::piles::cards_in;
use crate::{Card, Character, State, Threat};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

/// Seats and positions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Add a card to one end of your expedition. An empty one offers only the right.
    PlayCard { card: Card, side: Side },
    /// Adventurer: exchange whole hands.
    SwapHands { target_seat: usize },
    /// Guide: take a card of your expedition back into your hand.
    TakeBack { position: usize },
    /// Aeronaut: exchange a card of your expedition with a card of another.
    SwapCards {
        position: usize,
        target_seat: usize,
        target_position: usize,
    },
    /// Professor: having drawn, put a card under the deck.
    BuryCard { card: Card },
    /// Collector: hand a card over.
    GiveCard { target_seat: usize, card: Card },
    /// The Collector's target: hand back a card that you held before.
    ReturnCard { card: Card },
    /// Artifact Hunter: forbid everyone to play a character.
    Intimidate { character: Character },
    /// End your round. For a Rope bridge, `position` is the left one of the two cards to lose.
    FaceThreat { threat: Threat, position: usize },
}

/// The kind of move that the game waits for, with the side of the card that was just played,
/// or the card that the Collector gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    PlayCard,
    SwapHands,
    TakeBack(Side),
    SwapCards(Side),
    BuryCard,
    GiveCard,
    ReturnCard(Card),
    Intimidate,
    FaceThreat,
    Over,
}

impl State {
    /// One or more, all of one kind, in the referee's order. None once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.for_each_move(|legal| moves.push(legal));
        moves
    }

    pub fn is_legal(&self, candidate: Move) -> bool {
        let mut found = false;
        self.for_each_move(|legal| found |= legal == candidate);
        found
    }

    /// Visits the legal moves without making a list of them.
    #[inline]
    pub fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let (hand, row) = (&self.hands[self.seat], &self.expeditions[self.seat]);
        match self.phase {
            Phase::PlayCard => {
                for card in cards_in(self.playable()) {
                    for &side in self.open_sides() {
                        visit(Move::PlayCard { card, side });
                    }
                }
            }
            Phase::SwapHands => {
                for target_seat in self.opponents().iter() {
                    visit(Move::SwapHands { target_seat });
                }
            }
            Phase::TakeBack(side) => {
                for position in self.played_before(side) {
                    visit(Move::TakeBack { position });
                }
            }
            Phase::SwapCards(side) => {
                for position in self.played_before(side) {
                    for target_seat in self.opponents().iter() {
                        for target_position in 0..self.expeditions[target_seat].len() {
                            visit(Move::SwapCards {
                                position,
                                target_seat,
                                target_position,
                            });
                        }
                    }
                }
            }
            Phase::BuryCard => {
                for card in hand.distinct() {
                    visit(Move::BuryCard { card });
                }
            }
            Phase::GiveCard => {
                for target_seat in self.opponents().iter() {
                    for card in hand.distinct() {
                        visit(Move::GiveCard { target_seat, card });
                    }
                }
            }
            Phase::ReturnCard(gift) => {
                for card in cards_in(self.held_before(gift)) {
                    visit(Move::ReturnCard { card });
                }
            }
            Phase::Intimidate => {
                for &character in INTIMIDATED {
                    visit(Move::Intimidate { character });
                }
            }
            Phase::FaceThreat => {
                for threat in self.threats.iter() {
                    let has_choice = threat == Threat::RopeBridge && row.len() > 2;
                    for position in 0..if has_choice { row.len() - 1 } else { 1 } {
                        visit(Move::FaceThreat { threat, position });
                    }
                }
            }
            Phase::Over => {}
        }
    }

    /// The set of cards that the seat in turn may play.
    #[inline]
    pub(crate) fn playable(&self) -> u64 {
        let intimidated = self.intimidated.map_or(0, Character::bits);
        self.hands[self.seat].bits & !self.expeditions[self.seat].barred & !intimidated
    }

    #[inline]
    pub(crate) fn open_sides(&self) -> &'static [Side] {
        if self.expeditions[self.seat].is_empty() {
            &[Side::Right]
        } else {
            &[Side::Left, Side::Right]
        }
    }

    /// The positions of all the cards but the one that was just played on `side`.
    #[inline]
    pub(crate) fn played_before(&self, side: Side) -> Range<usize> {
        let len = self.expeditions[self.seat].len();
        match side {
            Side::Left => 1..len,
            Side::Right => 0..len.saturating_sub(1),
        }
    }

    /// The set of cards in the hand, less the gift, unless its twin was there.
    #[inline]
    pub(crate) fn held_before(&self, gift: Card) -> u64 {
        let hand = &self.hands[self.seat];
        hand.bits & !(if hand.count(gift) > 1 { 0 } else { gift.bit() })
    }
}

/// Everyone but the Artifact Hunter.
pub(crate) const INTIMIDATED: &[Character] = Character::ALL.split_at(6).0;
