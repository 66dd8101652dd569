//! The plain facts that each seat remembers, which are all that an observation shows of knowledge.

use std::collections::VecDeque;

use simulator::{Card, Error, MAX_SEATS, Move, Pile, Random, State};

pub struct Memories {
    /// By observer, then by holder: the cards that were seen to go there and must have stayed.
    /// An observer's own entry means nothing.
    pub hands: [[Pile; MAX_SEATS]; MAX_SEATS],
    /// The cards that were buried, from the top: how many cards had been put into the deck before
    /// each, who buried it, and which it is.
    buried: VecDeque<(usize, usize, Card)>,
    /// How many cards have left the deck.
    drawn: usize,
    gift: Option<Card>,
}

impl Memories {
    pub fn new() -> Self {
        Self {
            hands: [[Pile::EMPTY; MAX_SEATS]; MAX_SEATS],
            buried: VecDeque::new(),
            drawn: 0,
            gift: None,
        }
    }

    /// The cards that a seat knows to be in the deck, from the top, whose depth is 1.
    pub fn buried_by(&self, seat: usize) -> impl DoubleEndedIterator<Item = (usize, Card)> {
        let own = self
            .buried
            .iter()
            .filter(move |&&(_, burier, _)| burier == seat);
        own.map(|&(place, _, card)| (place - self.drawn + 1, card))
    }

    /// Makes the move, and lets each seat see its part of it.
    pub fn apply(
        &mut self,
        state: &mut State,
        made: Move,
        random: &mut Random,
    ) -> Result<(), Error> {
        let (seat, collector, round) = (state.seat, state.turn_seat, state.round);
        let deck_size = state.deck.len();
        for (observer, known) in self.hands[..state.seat_count].iter_mut().enumerate() {
            match made {
                Move::PlayCard { card, .. } => forget(&mut known[seat], card),
                Move::SwapHands { target_seat } => {
                    known[observer] = state.hands[observer];
                    known.swap(seat, target_seat);
                }
                Move::TakeBack { position } => known[seat].add(state.expeditions[seat][position]),
                Move::GiveCard { target_seat, card } if observer == target_seat => {
                    forget(&mut known[seat], card);
                }
                Move::BuryCard { .. } | Move::GiveCard { .. } => known[seat] = Pile::EMPTY,
                Move::ReturnCard { card } if observer == seat => known[collector].add(card),
                Move::ReturnCard { card } if observer == collector => {
                    forget(&mut known[seat], card);
                    known[seat].extend(self.gift);
                }
                Move::ReturnCard { .. } => known[seat] = Pile::EMPTY,
                _ => {}
            }
        }
        match made {
            Move::GiveCard { card, .. } => self.gift = Some(card),
            Move::BuryCard { card } => self.buried.push_back((self.drawn + deck_size, seat, card)),
            _ => {}
        }

        state.apply(made, random)?;

        if state.round != round {
            self.hands = [[Pile::EMPTY; MAX_SEATS]; MAX_SEATS];
            for dealt in 0..state.hands[0].len() * state.seat_count {
                self.draw((state.seat + dealt) % state.seat_count);
            }
        } else if state.deck.len() < deck_size {
            self.draw(seat);
        }
        if state.hands[state.seat].is_empty() {
            (self.hands.iter_mut()).for_each(|known| known[state.seat] = Pile::EMPTY);
        }
        Ok(())
    }

    fn draw(&mut self, seat: usize) {
        if let Some((_, burier, card)) =
            self.buried.pop_front_if(|(place, ..)| *place == self.drawn)
        {
            self.hands[burier][seat].add(card);
        }
        self.drawn += 1;
    }
}

fn forget(known: &mut Pile, card: Card) {
    if known.count(card) > 0 {
        known.remove(card);
    }
}
