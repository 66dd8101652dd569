//! Where cards lie: piles, rows and the deck.

use std::ops::Deref;
use std::{fmt, iter};

use crate::{Card, Chance, Character, Side, Symbol};

/// Cards in no order: a hand, a treasure or the discards.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pile {
    /// The set of cards whose count is not 0.
    pub(crate) bits: u64,
    /// By character, then by symbol.
    counts: [u8; 56],
    len: u8,
}

impl Pile {
    pub const EMPTY: Self = Self {
        bits: 0,
        counts: [0; 56],
        len: 0,
    };

    #[inline]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.bits == 0
    }

    #[inline]
    pub fn count(&self, card: Card) -> usize {
        self.counts[card.index()].into()
    }

    /// By [`Card::index`].
    #[inline]
    pub fn counts(&self) -> &[u8; 56] {
        &self.counts
    }

    #[inline]
    pub fn count_character(&self, character: Character) -> usize {
        let counts = Symbol::ALL.map(|symbol| self.count(Card::new(character, symbol)));
        counts.iter().sum()
    }

    #[inline]
    pub fn count_symbol(&self, symbol: Symbol) -> usize {
        let counts = Character::ALL.map(|character| self.count(Card::new(character, symbol)));
        counts.iter().sum()
    }

    #[inline]
    pub fn add(&mut self, card: Card) {
        self.counts[card.index()] += 1;
        self.bits |= card.bit();
        self.len += 1;
    }

    /// # Panics
    ///
    /// If the card is not there.
    #[inline]
    pub fn remove(&mut self, card: Card) {
        let count = &mut self.counts[card.index()];
        *count = count.checked_sub(1).expect("the pile holds no such card");
        self.bits ^= u64::from(*count == 0) << card.index();
        self.len -= 1;
    }

    /// Each different card once, sorted.
    #[inline]
    pub fn distinct(&self) -> impl Iterator<Item = Card> + use<> {
        cards_in(self.bits)
    }

    /// Sorted, with twins.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Card> {
        (self.distinct()).flat_map(|card| iter::repeat_n(card, self.count(card)))
    }
}

impl Extend<Card> for Pile {
    fn extend<T: IntoIterator<Item = Card>>(&mut self, cards: T) {
        cards.into_iter().for_each(|card| self.add(card));
    }
}

impl FromIterator<Card> for Pile {
    fn from_iter<T: IntoIterator<Item = Card>>(cards: T) -> Self {
        let mut pile = Self::EMPTY;
        pile.extend(cards);
        pile
    }
}

impl fmt::Debug for Pile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// An expedition, left to right. It reads like a slice.
#[derive(Clone, Copy)]
pub struct Row {
    /// Every card of the characters that it holds, as a set.
    pub(crate) barred: u64,
    cards: [Card; 63],
    len: u8,
}

impl Row {
    pub const EMPTY: Self = Self {
        barred: 0,
        cards: [Card(0); 63],
        len: 0,
    };

    #[inline]
    pub fn has(&self, character: Character) -> bool {
        self.barred & character.bits() != 0
    }

    /// Those that it holds, with bit 0 for the first of [`Character::ALL`].
    #[inline]
    pub fn characters(&self) -> u8 {
        // The product gathers the lowest bit of each byte in the top byte.
        ((self.barred & Symbol::OneGem.bits()).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }

    #[inline]
    pub fn push(&mut self, card: Card) {
        self.add(card, Side::Right);
    }

    #[inline]
    pub fn add(&mut self, card: Card, side: Side) {
        // The whole array moves by 1 or by 0, which is quicker than a branch and a loop.
        let shift = usize::from(side == Side::Left);
        let old: [Card; 62] = *self.cards.first_chunk().unwrap();
        self.cards[shift..shift + 62].copy_from_slice(&old);
        self.cards[self.len() * (1 - shift)] = card;
        self.len += 1;
        self.barred |= card.character().bits();
    }

    #[inline]
    pub fn remove(&mut self, position: usize) -> Card {
        let card = self[position];
        self.cards
            .copy_within(position + 1..self.len.into(), position);
        self.len -= 1;
        self.recount();
        card
    }

    /// Returns the card that lay there.
    #[inline]
    pub fn replace(&mut self, position: usize, card: Card) -> Card {
        let old = self[position];
        self.cards[position] = card;
        self.recount();
        old
    }

    fn recount(&mut self) {
        self.barred = (self.iter()).fold(0, |set, card| set | card.character().bits());
    }
}

impl Deref for Row {
    type Target = [Card];

    #[inline]
    fn deref(&self) -> &[Card] {
        &self.cards[..self.len.into()]
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Row {}

impl FromIterator<Card> for Row {
    fn from_iter<T: IntoIterator<Item = Card>>(cards: T) -> Self {
        let mut row = Self::EMPTY;
        cards.into_iter().for_each(|card| row.push(card));
        row
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// Cards are drawn from the top, and put under the bottom.
#[derive(Clone, Copy)]
pub struct Deck {
    /// A ring, which starts at `top`.
    cards: [Card; 64],
    top: u8,
    len: u8,
}

impl Deck {
    pub const EMPTY: Self = Self {
        cards: [Card(0); 64],
        top: 0,
        len: 0,
    };

    #[inline]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Top first.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Card> {
        (0..self.len()).map(|depth| self.cards[self.place(depth)])
    }

    /// # Panics
    ///
    /// If it is empty.
    #[inline]
    pub fn draw(&mut self) -> Card {
        self.len = self.len.checked_sub(1).expect("the deck is empty");
        let card = self.cards[self.place(0)];
        self.top = self.place(1) as u8;
        card
    }

    #[inline]
    pub fn put_under(&mut self, card: Card) {
        self.cards[self.place(self.len())] = card;
        self.len += 1;
    }

    pub(crate) fn shuffle_under(&mut self, pile: &Pile, chance: &mut impl Chance) {
        let mut cards = [Card(0); 63];
        let cards = &mut cards[..pile.len()];
        (cards.iter_mut().zip(pile.iter())).for_each(|(place, card)| *place = card);
        chance.shuffle(cards);
        cards.iter().for_each(|&card| self.put_under(card));
    }

    fn place(&self, depth: usize) -> usize {
        (usize::from(self.top) + depth) % self.cards.len()
    }
}

impl PartialEq for Deck {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Deck {}

impl FromIterator<Card> for Deck {
    fn from_iter<T: IntoIterator<Item = Card>>(cards: T) -> Self {
        let mut deck = Self::EMPTY;
        cards.into_iter().for_each(|card| deck.put_under(card));
        deck
    }
}

impl fmt::Debug for Deck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

#[inline]
pub(crate) fn cards_in(set: u64) -> impl Iterator<Item = Card> {
    members(set).map(|index| Card(index as u8))
}
