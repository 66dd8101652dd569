//! What the threats would take from a row, in points.

use std::arch::wasm32::{f32x4_extract_lane, f32x4_pmax, f32x4_pmin, f32x4_splat};

use simulator::{Card, Character, Row, Side, Symbol, Threat, Threats};

use crate::outlook::{Promise, Tally};

/// The first cards of a row, each with its value.
#[derive(Clone, Copy)]
pub struct Valued {
    pub cards: [Card; Self::ROOM],
    pub values: [f32; Self::ROOM],
    pub len: usize,
}

impl Valued {
    /// Rows are almost never longer. The features overlook the cards past these.
    const ROOM: usize = 12;

    /// With the tally of the treasure and the row together.
    pub fn new(row: &Row, treasure: Tally, promise: &Promise) -> (Self, Tally) {
        let all = row.iter().copied().fold(treasure, Tally::with);
        let filler = Card::new(Character::Reporter, Symbol::OneGem);
        let mut valued = Self {
            cards: [filler; Self::ROOM],
            values: [0.0; Self::ROOM],
            len: 0,
        };
        for &card in row.iter().take(Self::ROOM - 1) {
            valued.put(valued.len, card, all.without(card).value(card, promise));
            valued.len += 1;
        }
        (valued, all)
    }

    pub fn put(&mut self, position: usize, card: Card, value: f32) {
        let position = position.min(Self::ROOM - 1);
        (self.cards[position], self.values[position]) = (card, value);
    }

    pub fn value(&self, position: usize) -> f32 {
        self.values[position.min(Self::ROOM - 1)]
    }

    pub fn without(&self, position: usize) -> Self {
        let mut rest = *self;
        rest.len -= usize::from(position < self.len);
        for index in position..rest.len {
            rest.put(index, self.cards[index + 1], self.values[index + 1]);
        }
        rest
    }

    /// The value that a threat takes: on average for a Sandstorm, and at best for a Rope bridge.
    pub fn loss(&self, threat: Threat) -> f32 {
        let values = &self.values[..self.len];
        match (threat, values) {
            (Threat::Trap, [first, .., last]) => first + last,
            (Threat::Sandstorm, [_, _, ..]) => 2.0 * values.iter().sum::<f32>() / self.len as f32,
            (Threat::RopeBridge, [_, _, ..]) => {
                (values.windows(2)).fold(f32::MAX, |least, pair| min(least, pair[0] + pair[1]))
            }
            _ => {
                let cards = self.cards.iter().zip(values);
                cards
                    .map(|(&card, &value)| preyed(threat, card, value))
                    .sum()
            }
        }
    }

    /// `loss`, once a card has taken another's place. `before` is the loss as the row is.
    #[inline(always)]
    pub fn loss_after_swap(
        &self,
        threat: Threat,
        before: f32,
        position: usize,
        card: Card,
        value: f32,
    ) -> f32 {
        if let Threat::Trap | Threat::Sandstorm | Threat::RopeBridge = threat {
            let mut row = *self;
            row.put(position, card, value);
            return row.loss(threat);
        }
        let old = self.cards[position.min(Self::ROOM - 1)];
        before + preyed(threat, card, value) - preyed(threat, old, self.value(position))
    }

    /// `loss`, once a card has been added. `before` is the loss without it.
    #[inline(always)]
    pub fn loss_with(
        &self,
        threat: Threat,
        before: f32,
        card: Card,
        value: f32,
        side: Side,
    ) -> f32 {
        let Some(last) = self.len.checked_sub(1) else {
            return preyed(threat, card, value);
        };
        let (near, far) = if side == Side::Left {
            (0, last)
        } else {
            (last, 0)
        };
        match threat {
            Threat::Trap => value + self.values[far],
            Threat::Sandstorm | Threat::RopeBridge if last == 0 => value + self.values[0],
            Threat::Sandstorm => (before * self.len as f32 + 2.0 * value) / (self.len + 1) as f32,
            Threat::RopeBridge => min(before, value + self.values[near]),
            _ => before + preyed(threat, card, value),
        }
    }
}

#[inline(always)]
fn preyed(threat: Threat, card: Card, value: f32) -> f32 {
    value * Threats::from(threat).preying_on(card).len() as f32
}

/// The least, the mean and the most.
#[inline(always)]
pub fn spread(losses: impl Iterator<Item = f32>) -> [f32; 3] {
    let (mut least, mut total, mut most, mut count) = (f32::MAX, 0.0, 0.0, 0.0);
    for loss in losses {
        (least, most) = (min(least, loss), max(most, loss));
        (total, count) = (total + loss, count + 1.0);
    }
    if count == 0.0 {
        [0.0; 3]
    } else {
        [least, total / count, most]
    }
}

// In WebAssembly, the usual ways to these two become branches or library calls.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    f32x4_extract_lane::<0>(f32x4_pmin(f32x4_splat(a), f32x4_splat(b)))
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    f32x4_extract_lane::<0>(f32x4_pmax(f32x4_splat(a), f32x4_splat(b)))
}
