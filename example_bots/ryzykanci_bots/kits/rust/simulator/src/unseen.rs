//! Where the cards of the hands and the deck can be, for somebody who has not seen them all.
//!
//! Whenever cards are mixed out of sight (a shuffle, or a hidden card leaving a hand), they go
//! into a *bag*, and each is replaced by a *share*: one of that bag's things, we do not know which.
//! Bags may hold shares of earlier bags. A card that shows itself is traced back through them and
//! taken out. If it can have come by several ways, each way is a layout of its own, weighted by
//! how likely it is.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use crate::error::require;
use crate::{Card, Chance, Deck, Error, Pile, State};

/// A place that holds one card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Card(Card),
    /// One of the things in the bag with this number.
    Share(usize),
}

impl Slot {
    pub fn card(self) -> Option<Card> {
        match self {
            Self::Card(card) => Some(card),
            Self::Share(_) => None,
        }
    }
}

/// One way in which the hidden cards can lie. Hands and bags are sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    pub hands: Vec<Vec<Slot>>,
    /// Top first.
    pub deck: Vec<Slot>,
    pub bags: Vec<Vec<Slot>>,
}

impl Layout {
    /// Gives a state new hands and a new deck, with a card drawn for each share.
    pub fn deal(&self, state: &mut State, chance: &mut impl Chance) {
        let mut bags = Bags {
            cards: Vec::with_capacity(128),
            left: Vec::with_capacity(self.bags.len()),
        };
        for bag in &self.bags {
            let start = bags.cards.len();
            for &slot in bag {
                let card = bags.take(slot, chance);
                bags.cards.push(card);
            }
            bags.left.push(start..bags.cards.len());
        }
        for (hand, slots) in state.hands.iter_mut().zip(&self.hands) {
            *hand = Pile::EMPTY;
            slots
                .iter()
                .for_each(|&slot| hand.add(bags.take(slot, chance)));
        }
        state.deck = Deck::EMPTY;
        (self.deck.iter()).for_each(|&slot| state.deck.put_under(bags.take(slot, chance)));
    }

    fn add(&mut self, seat: usize, slot: Slot) {
        let hand = &mut self.hands[seat];
        hand.insert(hand.partition_point(|&other| other < slot), slot);
    }

    /// Puts these things into a new bag, and returns as many shares of it.
    fn bag(&mut self, things: Vec<Slot>) -> Vec<Slot> {
        let shares = vec![Slot::Share(self.bags.len()); things.len()];
        self.bags.push(things);
        shares
    }

    /// Takes an unknown card out of a hand, whose other cards become unknown too.
    fn take_any(&mut self, seat: usize) -> Slot {
        self.mix(seat);
        self.hands[seat].remove(0)
    }

    /// Makes the things in a hand all alike, so that the first can stand for any.
    fn mix(&mut self, seat: usize) {
        if only_share(&self.hands[seat]).is_some() {
            self.bags.push(Vec::new()); // So that all layouts number their bags alike.
        } else {
            let hand = mem::take(&mut self.hands[seat]);
            self.hands[seat] = self.bag(hand);
        }
    }

    /// A bag that holds only shares of one other bag says nothing, so its shares become those.
    fn tidy(&mut self) {
        let mut same: Vec<Slot> = Vec::new();
        let rename = |slots: &mut [Slot], same: &[Slot]| {
            for slot in slots {
                if let Slot::Share(bag) = *slot {
                    *slot = same[bag];
                }
            }
        };
        for (number, bag) in self.bags.iter_mut().enumerate() {
            rename(bag, &same);
            bag.sort();
            let share = only_share(bag).inspect(|_| bag.clear());
            same.push(share.unwrap_or(Slot::Share(number)));
        }
        for hand in &mut self.hands {
            rename(hand, &same);
            hand.sort();
        }
        rename(&mut self.deck, &same);
    }

    /// Each way for one of `slots` to be this card: its index, this layout with the card taken
    /// out of the bags, and the chance.
    fn ways_out(&self, card: Card, slots: &[Slot]) -> Vec<(usize, Layout, f64)> {
        let part = |slot| slots.iter().filter(|&&s| s == slot).count() as f64 / slots.len() as f64;
        if let Some(index) = slots.iter().position(|&slot| slot == Slot::Card(card)) {
            // If it was really its twin, the same cards are left.
            return vec![(index, self.clone(), part(slots[index]))];
        }
        let mut ways = Vec::new();
        for (index, &slot) in slots.iter().enumerate() {
            if let Slot::Share(bag) = slot
                && !slots[..index].contains(&slot)
            {
                for (inner, mut layout, chance) in self.ways_out(card, &self.bags[bag]) {
                    layout.bags[bag].remove(inner);
                    ways.push((index, layout, chance * part(slot)));
                }
            }
        }
        ways
    }
}

/// A layout's bags while they are dealt from.
struct Bags {
    /// Those of all the bags, end to end.
    cards: Vec<Card>,
    /// By bag, the cards that it still holds.
    left: Vec<Range<usize>>,
}

impl Bags {
    #[inline(always)]
    fn take(&mut self, slot: Slot, chance: &mut impl Chance) -> Card {
        match slot {
            Slot::Card(card) => card,
            Slot::Share(bag) => {
                let left = &mut self.left[bag];
                let index = left.start + chance.below(left.end - left.start);
                left.end -= 1;
                let last = self.cards[left.end];
                mem::replace(&mut self.cards[index], last)
            }
        }
    }
}

/// The share, if these sorted things are all shares of one bag.
fn only_share(slots: &[Slot]) -> Option<Slot> {
    let first = *slots.first()?;
    (first.card().is_none() && slots.last() == Some(&first)).then_some(first)
}

/// The `limit` likeliest layouts. The cards outside the bags are the same in all of them.
#[derive(Clone, Debug)]
pub(crate) struct Unseen {
    layouts: Vec<Layout>,
    weights: Vec<f64>,
    pub limit: usize,
    /// False once a layout has been dropped for the limit.
    pub complete: bool,
}

impl Unseen {
    pub fn new(seat_count: usize, limit: usize) -> Self {
        let layout = Layout {
            hands: vec![Vec::new(); seat_count],
            ..Layout::default()
        };
        Self {
            layouts: vec![layout],
            weights: vec![1.0],
            limit,
            complete: true,
        }
    }

    pub fn any(&self) -> &Layout {
        &self.layouts[0]
    }

    pub fn sample(&self, state: &mut State, chance: &mut impl Chance) {
        self.layouts[chance.weighted(&self.weights)].deal(state, chance);
    }

    pub fn shuffle_under(&mut self, cards: &Pile) {
        self.change(|layout| {
            let shares = layout.bag(cards.iter().map(Slot::Card).collect());
            layout.deck.extend(shares);
        });
    }

    /// The top card goes into a hand, face down.
    pub fn draw_unseen(&mut self, seat: usize) -> Result<(), Error> {
        require(
            !self.any().deck.is_empty(),
            "a card came from an empty deck",
        )?;
        self.change(|layout| {
            let top = layout.deck.remove(0);
            layout.add(seat, top);
        });
        Ok(())
    }

    pub fn draw(&mut self, seat: usize, card: Card) -> Result<(), Error> {
        self.branch(|old| {
            let mut ways = old.ways_out(card, old.deck.get(..1).unwrap_or_default());
            ways.iter_mut().for_each(|way| _ = way.1.deck.remove(0));
            ways
        })?;
        self.add(seat, card);
        Ok(())
    }

    pub fn add(&mut self, seat: usize, card: Card) {
        self.change(|layout| layout.add(seat, Slot::Card(card)));
    }

    /// This card comes out of the hand, face up.
    pub fn remove(&mut self, seat: usize, card: Card) -> Result<(), Error> {
        self.branch(|old| {
            let mut ways = old.ways_out(card, &old.hands[seat]);
            for (index, layout, _) in &mut ways {
                layout.hands[seat].remove(*index);
            }
            ways
        })
    }

    /// The whole hand is seen, and stays.
    pub fn show(&mut self, seat: usize, cards: &Pile) -> Result<(), Error> {
        cards.iter().try_for_each(|card| self.remove(seat, card))?;
        cards.iter().for_each(|card| self.add(seat, card));
        Ok(())
    }

    pub fn bury(&mut self, seat: usize, card: Card) -> Result<(), Error> {
        self.remove(seat, card)?;
        self.change(|layout| layout.deck.push(Slot::Card(card)));
        Ok(())
    }

    pub fn bury_unseen(&mut self, seat: usize) -> Result<(), Error> {
        self.require_cards(seat)?;
        self.change(|layout| {
            let buried = layout.take_any(seat);
            layout.deck.push(buried);
        });
        Ok(())
    }

    pub fn swap_hands(&mut self, one: usize, other: usize) {
        self.change(|layout| layout.hands.swap(one, other));
    }

    pub fn mix(&mut self, seat: usize) {
        self.change(|layout| layout.mix(seat));
    }

    /// Each gives the other a hidden card that it held before.
    pub fn trade(&mut self, one: usize, other: usize) -> Result<(), Error> {
        require(one != other, "a seat traded with itself")?;
        self.require_cards(one)?;
        self.require_cards(other)?;
        self.change(|layout| {
            let (given, returned) = (layout.take_any(one), layout.take_any(other));
            layout.add(other, given);
            layout.add(one, returned);
        });
        Ok(())
    }

    /// Lets the layouts merge that differ only by the way in which a share came.
    pub fn tidy(&mut self) {
        self.change(Layout::tidy);
    }

    fn require_cards(&self, seat: usize) -> Result<(), Error> {
        let holds_some = !self.any().hands[seat].is_empty();
        require(holds_some, "a card came from an empty hand")
    }

    fn change(&mut self, change: impl FnMut(&mut Layout)) {
        self.layouts.iter_mut().for_each(change);
        if self.layouts.len() > 1 {
            let (layouts, weights) = (mem::take(&mut self.layouts), mem::take(&mut self.weights));
            self.keep(layouts.into_iter().zip(weights));
        }
    }

    /// Replaces each layout with its ways.
    fn branch(&mut self, ways: impl Fn(&Layout) -> Vec<(usize, Layout, f64)>) -> Result<(), Error> {
        let mut found = Vec::new();
        for (old, weight) in self.layouts.iter().zip(&self.weights) {
            found.extend((ways(old).into_iter()).map(|(_, new, chance)| (new, weight * chance)));
        }
        let is_possible = !found.is_empty();
        require(is_possible, "a card turned up where it cannot have been")?;
        self.keep(found);
        Ok(())
    }

    /// Merges equal layouts, in the order of their first appearance, and applies the limit.
    fn keep(&mut self, layouts: impl IntoIterator<Item = (Layout, f64)>) {
        let mut merged = BTreeMap::new();
        for (order, (layout, weight)) in layouts.into_iter().enumerate() {
            merged.entry(layout).or_insert((order, 0.0)).1 += weight;
        }
        let mut kept: Vec<(Layout, (usize, f64))> = merged.into_iter().collect();
        kept.sort_by_key(|(_, (order, _))| *order);
        if kept.len() > self.limit {
            kept.sort_by(|(_, (_, a)), (_, (_, b))| b.total_cmp(a));
            kept.truncate(self.limit);
            self.complete = false;
        }
        (self.layouts, self.weights) = kept.into_iter().map(|(l, (_, w))| (l, w)).unzip();
    }
}
