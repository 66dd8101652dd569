//! The table as one player sees it, and the way back from there to a whole game.

use std::array;

use crate::error::require;
use crate::moves::Phase;
use crate::{
    Chance, Character, Deck, Error, MAX_SEATS, Move, Pile, ROUNDS, Row, Side, State, Threats,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub seat: usize,
    pub seat_count: usize,
    pub round: usize,
    pub turn_seat: usize,
    pub hand: Pile,
    pub treasure: Pile,
    /// By seat, with [`Player::ABSENT`] for a seat that the game lacks.
    pub players: [Player; MAX_SEATS],
    pub threats: Threats,
    pub discarded_threats: Threats,
    pub discards: Pile,
    pub deck_size: usize,
    pub intimidated: Option<Character>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub expedition: Row,
    pub hand_size: usize,
    pub treasure_size: usize,
    pub active: bool,
}

impl Player {
    pub const ABSENT: Self = Self {
        expedition: Row::EMPTY,
        hand_size: 0,
        treasure_size: 0,
        active: false,
    };
}

impl State {
    /// What a seat may see of the table.
    pub fn view(&self, seat: usize) -> View {
        assert!(seat < self.seat_count, "there is no seat {seat}");
        View {
            seat,
            seat_count: self.seat_count,
            round: self.round,
            turn_seat: self.turn_seat,
            hand: self.hands[seat],
            treasure: self.treasures[seat],
            players: array::from_fn(|seat| Player {
                expedition: self.expeditions[seat],
                hand_size: self.hands[seat].len(),
                treasure_size: self.treasures[seat].len(),
                active: self.active.contains(seat),
            }),
            threats: self.threats,
            discarded_threats: self.discarded_threats,
            discards: self.discards,
            deck_size: self.deck.len(),
            intimidated: self.intimidated,
        }
    }

    /// Makes a position wait for the choice that offers these moves.
    pub fn resume(&mut self, moves: &[Move]) -> Result<(), Error> {
        let Some(&first) = moves.first() else {
            return Err(Error::impossible("a decision has at least one move"));
        };
        let seats_play = self.active.contains(self.seat) && self.active.contains(self.turn_seat);
        require(seats_play, "the seat in turn is not in the round")?;
        require((1..=ROUNDS).contains(&self.round), "there is no such round")?;
        let enough = self.threats.len() >= self.active.len();
        require(enough, "there are fewer open threats than active players")?;

        let must_hold = match first {
            Move::FaceThreat { .. } | Move::ReturnCard { .. } => {
                self.active.without(self.turn_seat)
            }
            _ => self.active,
        };
        let hold_cards = must_hold.iter().all(|seat| !self.hands[seat].is_empty());
        require(
            hold_cards,
            "a player who is still in the round has no cards",
        )?;

        let both = |phase: fn(Side) -> Phase| vec![phase(Side::Left), phase(Side::Right)];
        let phases = match first {
            Move::PlayCard { .. } => vec![Phase::PlayCard],
            Move::SwapHands { .. } => vec![Phase::SwapHands],
            Move::TakeBack { .. } => both(Phase::TakeBack),
            Move::SwapCards { .. } => both(Phase::SwapCards),
            Move::BuryCard { .. } => vec![Phase::BuryCard],
            Move::GiveCard { .. } => vec![Phase::GiveCard],
            Move::ReturnCard { .. } => (self.hands[self.seat].distinct())
                .map(Phase::ReturnCard)
                .collect(),
            Move::Intimidate { .. } => vec![Phase::Intimidate],
            Move::FaceThreat { .. } => vec![Phase::FaceThreat],
        };
        // Of the phases that offer all these moves, the one that offers the fewest others.
        let mut stray = first;
        let fitting = phases.into_iter().filter_map(|phase| {
            self.phase = phase;
            let legal = self.legal_moves();
            let missing = moves.iter().find(|offered| !legal.contains(offered));
            stray = *missing.unwrap_or(&stray);
            missing.is_none().then_some((legal.len(), phase))
        });
        let best = fitting.min_by_key(|&(count, _)| count);
        self.phase = best.ok_or(Error::IllegalMove(stray))?.1;
        Ok(())
    }

    /// Deals again all that a seat with no memory cannot see, the others' treasure too.
    pub fn shuffle_unseen(&mut self, seat: usize, chance: &mut impl Chance) {
        let mut unseen: Pile = self.deck.iter().collect();
        let others = || (0..self.seat_count).filter(move |&other| other != seat);
        for other in others() {
            unseen.extend(self.hands[other].iter().chain(self.treasures[other].iter()));
        }
        self.deck = Deck::EMPTY;
        self.deck.shuffle_under(&unseen, chance);
        for other in others() {
            for pile in [&mut self.hands[other], &mut self.treasures[other]] {
                *pile = (0..pile.len()).map(|_| self.deck.draw()).collect();
            }
        }
    }
}

impl View {
    /// A whole table that agrees with this view alone, in a game with these `cards`.
    pub(crate) fn fill_in(&self, cards: &Pile, chance: &mut impl Chance) -> Result<State, Error> {
        let mut state = State::empty(self.seat_count)?;
        require(
            self.seat < self.seat_count,
            "the view's seat is not at the table",
        )?;
        (state.round, state.intimidated) = (self.round, self.intimidated);
        (state.seat, state.turn_seat) = (self.seat, self.turn_seat);
        (state.threats, state.discarded_threats) = (self.threats, self.discarded_threats);
        (state.hands[self.seat], state.treasures[self.seat]) = (self.hand, self.treasure);
        state.discards = self.discards;
        state.expeditions = self.players.map(|player| player.expedition);
        state.active = (0..self.seat_count)
            .filter(|&s| self.players[s].active)
            .collect();

        let mut rest = *cards;
        let piles = [&self.hand, &self.treasure, &self.discards];
        let rows = state.expeditions.iter().flat_map(|row| row.iter().copied());
        for card in piles.into_iter().flat_map(Pile::iter).chain(rows) {
            require(
                rest.count(card) > 0,
                "this view holds a card that the deck lacks",
            )?;
            rest.remove(card);
        }
        let mut unseen = Deck::EMPTY;
        unseen.shuffle_under(&rest, chance);
        let mut deal = |size: usize| {
            require(
                size <= unseen.len(),
                "this view holds more cards than the deck has",
            )?;
            Ok((0..size).map(|_| unseen.draw()).collect::<Vec<_>>())
        };
        for seat in (0..self.seat_count).filter(|&seat| seat != self.seat) {
            state.hands[seat].extend(deal(self.players[seat].hand_size)?);
            state.treasures[seat].extend(deal(self.players[seat].treasure_size)?);
        }
        state.deck = deal(self.deck_size)?.into_iter().collect();

        let closed = Threats::ALL.without(self.threats.with(self.discarded_threats));
        let faced = self.seat_count - state.active.len();
        state.faced_threats = closed.draw(faced.min(closed.len()), chance);
        Ok(state)
    }
}
