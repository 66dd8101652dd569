//! Playing on to the end of a round.

use std::ops::Range;

use crate::Threat::RopeBridge;
use crate::moves::{INTIMIDATED, Phase};
use crate::piles::members;
use crate::{Card, Chance, Move, Seats, State};

impl State {
    /// Until `last_round` is over, everyone makes the move that `policy` values most.
    pub fn play_out(
        &mut self,
        last_round: usize,
        chance: &mut impl Chance,
        mut policy: impl FnMut(&State, Move) -> f32,
    ) {
        while self.round <= last_round
            && let Some(best) = self.best_move(|legal| policy(self, legal))
        {
            self.apply_legal(best, chance);
        }
    }

    /// Until `last_round` is over, everyone makes random moves.
    pub fn play_out_randomly(&mut self, last_round: usize, chance: &mut impl Chance) {
        while self.round <= last_round
            && let Some(chosen) = self.random_move(chance)
        {
            self.apply_legal(chosen, chance);
        }
    }

    /// The first of the legal moves with the highest value. `None` once the game is over.
    #[inline]
    pub fn best_move(&self, mut value: impl FnMut(Move) -> f32) -> Option<Move> {
        let (mut best, mut highest) = (None, f32::NEG_INFINITY);
        self.for_each_move(|legal| {
            let value = value(legal);
            if value > highest || best.is_none() {
                (best, highest) = (Some(legal), value);
            }
        });
        best
    }

    /// Each legal move is as likely. `None` once the game is over.
    ///
    /// It is drawn field by field, which is quicker than listing the moves.
    #[inline(always)]
    pub fn random_move(&self, chance: &mut impl Chance) -> Option<Move> {
        let hand = self.hands[self.seat].bits;
        Some(match self.phase {
            Phase::PlayCard => Move::PlayCard {
                card: any_card(self.playable(), chance)?,
                side: any_of(self.open_sides(), chance),
            },
            Phase::SwapHands => Move::SwapHands {
                target_seat: any_seat(self.opponents(), chance)?,
            },
            Phase::BuryCard => Move::BuryCard {
                card: any_card(hand, chance)?,
            },
            Phase::GiveCard => Move::GiveCard {
                target_seat: any_seat(self.opponents(), chance)?,
                card: any_card(hand, chance)?,
            },
            Phase::ReturnCard(gift) => Move::ReturnCard {
                card: any_card(self.held_before(gift), chance)?,
            },
            Phase::Intimidate => Move::Intimidate {
                character: any_of(INTIMIDATED, chance),
            },
            Phase::TakeBack(side) => Move::TakeBack {
                position: any_within(self.played_before(side), chance),
            },
            Phase::SwapCards(side) => {
                let size = |seat: usize| self.expeditions[seat].len();
                let mut target_position = chance.below(self.opponents().iter().map(size).sum());
                let target_seat = self.opponents().iter().find(|&seat| {
                    let is_here = target_position < size(seat);
                    target_position -= if is_here { 0 } else { size(seat) };
                    is_here
                })?;
                let position = any_within(self.played_before(side), chance);
                Move::SwapCards {
                    position,
                    target_seat,
                    target_position,
                }
            }
            Phase::FaceThreat => {
                // The lots past the open threats are for the Rope bridge's later positions.
                let (open, has_bridge) = (self.threats.len(), self.threats.contains(RopeBridge));
                let later = self.expeditions[self.seat].len().saturating_sub(2);
                let lot = chance.below(open + if has_bridge { later } else { 0 });
                match self.threats.iter().nth(lot) {
                    Some(threat) => Move::FaceThreat {
                        threat,
                        position: 0,
                    },
                    None => Move::FaceThreat {
                        threat: RopeBridge,
                        position: 1 + lot - open,
                    },
                }
            }
            Phase::Over => return None,
        })
    }
}

fn any_card(set: u64, chance: &mut impl Chance) -> Option<Card> {
    any_member(set, chance).map(|index| Card(index as u8))
}

fn any_seat(seats: Seats, chance: &mut impl Chance) -> Option<usize> {
    any_member(seats.0.into(), chance)
}

/// A loop of a random length costs more in mispredicted branches than these five fixed steps.
fn any_member(mut set: u64, chance: &mut impl Chance) -> Option<usize> {
    let skipped = chance.below(set.count_ones() as usize);
    for step in 0..5 {
        set &= set.wrapping_sub((step < skipped).into());
    }
    members(set).nth(skipped.saturating_sub(5))
}

fn any_of<T: Copy>(things: &[T], chance: &mut impl Chance) -> T {
    things[chance.below(things.len())]
}

fn any_within(range: Range<usize>, chance: &mut impl Chance) -> usize {
    range.start + chance.below(range.len())
}
