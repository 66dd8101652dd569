//! A whole game, with nothing hidden, stopped at a choice.

use crate::error::require;
use crate::moves::Phase;
use crate::{
    Card, Chance, Character, Deck, Error, GameResult, MAX_SEATS, Move, Pile, Row, Seats, Side,
    Threat, Threats, rank,
};

pub const ROUNDS: usize = 3;

/// Read the fields freely, and change them only through the methods. Arrays are by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub seat_count: usize,
    pub round: usize,
    /// Who chooses now.
    pub seat: usize,
    /// Whose turn it is: `seat`, unless that one is answering a Collector.
    pub turn_seat: usize,
    pub hands: [Pile; MAX_SEATS],
    pub expeditions: [Row; MAX_SEATS],
    pub treasures: [Pile; MAX_SEATS],
    /// Those who have not faced a threat in this round.
    pub active: Seats,
    pub forfeited: Seats,
    pub intimidated: Option<Character>,
    pub deck: Deck,
    pub discards: Pile,
    /// Still open.
    pub threats: Threats,
    /// Used in this round.
    pub faced_threats: Threats,
    /// Used in earlier rounds and not shuffled back.
    pub discarded_threats: Threats,
    pub(crate) phase: Phase,
}

impl State {
    /// A new game. `cards` must be nine of each character.
    pub fn new(seat_count: usize, cards: &Pile, chance: &mut impl Chance) -> Result<Self, Error> {
        let nine_each = Character::ALL.map(|character| cards.count_character(character)) == [9; 7];
        require(nine_each, "a deck has 9 cards of each character")?;
        let mut state = Self::empty(seat_count)?;
        state.discards = *cards;
        state.start_round(0, chance);
        Ok(state)
    }

    /// A table with nothing on it. To set up a position, fill it in and call [`Self::resume`].
    pub fn empty(seat_count: usize) -> Result<Self, Error> {
        let fits = (2..=MAX_SEATS).contains(&seat_count);
        require(fits, "a game has 2 to 5 players")?;
        Ok(Self {
            seat_count,
            round: 0,
            seat: 0,
            turn_seat: 0,
            hands: [Pile::EMPTY; MAX_SEATS],
            expeditions: [Row::EMPTY; MAX_SEATS],
            treasures: [Pile::EMPTY; MAX_SEATS],
            active: Seats::NONE,
            forfeited: Seats::NONE,
            intimidated: None,
            deck: Deck::EMPTY,
            discards: Pile::EMPTY,
            threats: Threats::NONE,
            faced_threats: Threats::NONE,
            discarded_threats: Threats::NONE,
            phase: Phase::Over,
        })
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    /// The active seats, but for the one that chooses.
    #[inline]
    pub fn opponents(&self) -> Seats {
        self.active.without(self.seat)
    }

    /// Scores and places. Before the end, those of the treasure that is banked so far.
    pub fn result(&self) -> GameResult {
        rank(&self.treasures[..self.seat_count], self.forfeited)
    }

    /// Makes a move and goes on to the next choice. An illegal one changes nothing.
    pub fn apply(&mut self, chosen: Move, chance: &mut impl Chance) -> Result<(), Error> {
        if !self.is_legal(chosen) {
            return Err(Error::IllegalMove(chosen));
        }
        self.apply_legal(chosen, chance);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn apply_legal(&mut self, chosen: Move, chance: &mut impl Chance) {
        let seat = self.seat;
        match chosen {
            Move::PlayCard { card, side } => {
                if let Some(phase) = self.play_card(card, side) {
                    self.phase = phase;
                    return;
                }
            }
            Move::SwapHands { target_seat } => self.hands.swap(seat, target_seat),
            Move::TakeBack { position } => {
                self.hands[seat].add(self.expeditions[seat].remove(position));
            }
            Move::SwapCards {
                position,
                target_seat,
                target_position,
            } => {
                let mine = self.expeditions[seat][position];
                let theirs = self.expeditions[target_seat].replace(target_position, mine);
                self.expeditions[seat].replace(position, theirs);
            }
            Move::BuryCard { card } => {
                self.hands[seat].remove(card);
                self.deck.put_under(card);
            }
            Move::GiveCard { target_seat, card } => {
                self.hands[seat].remove(card);
                self.hands[target_seat].add(card);
                (self.seat, self.phase) = (target_seat, Phase::ReturnCard(card));
                return;
            }
            Move::ReturnCard { card } => {
                self.hands[seat].remove(card);
                self.hands[self.turn_seat].add(card);
            }
            Move::Intimidate { character } => self.intimidated = Some(character),
            Move::FaceThreat { threat, position } => {
                self.face_threat(threat, position, chance);
                if self.active.is_empty() {
                    return self.end_round(chance);
                }
            }
        }
        self.start_turn(self.active.after(self.turn_seat));
    }

    /// Returns the choice that follows, if there is one.
    #[inline(always)]
    fn play_card(&mut self, card: Card, side: Side) -> Option<Phase> {
        let opponents = self.opponents();
        let (hand, row) = (&mut self.hands[self.seat], &mut self.expeditions[self.seat]);
        let has_others = !row.is_empty();
        hand.remove(card);
        row.add(card, side);
        if hand.is_empty() {
            return Some(Phase::FaceThreat);
        }
        let has_row = |seat: usize| !self.expeditions[seat].is_empty();
        match card.character() {
            Character::Adventurer if !opponents.is_empty() => Some(Phase::SwapHands),
            Character::Guide if has_others => Some(Phase::TakeBack(side)),
            Character::Aeronaut if has_others && opponents.iter().any(has_row) => {
                Some(Phase::SwapCards(side))
            }
            Character::Professor if !self.deck.is_empty() => {
                hand.add(self.deck.draw());
                Some(Phase::BuryCard)
            }
            Character::Collector if !opponents.is_empty() => Some(Phase::GiveCard),
            Character::Hunter => Some(Phase::Intimidate),
            _ => None,
        }
    }

    fn face_threat(&mut self, threat: Threat, position: usize, chance: &mut impl Chance) {
        let (row, treasure) = (&self.expeditions[self.seat], &mut self.treasures[self.seat]);
        let drawn = (threat == Threat::Sandstorm && row.len() > 2).then(|| {
            let (first, second) = (chance.below(row.len()), chance.below(row.len() - 1));
            [first, second + usize::from(second >= first)]
        });
        for (index, &card) in row.iter().enumerate() {
            let is_lost = match drawn {
                Some(pair) => pair.contains(&index),
                None => threat.takes(row, position, index),
            };
            let pile = if is_lost {
                &mut self.discards
            } else {
                &mut *treasure
            };
            pile.add(card);
        }
        self.retire(self.seat, threat);
    }

    /// The seat has faced this threat, and its row has been shared out.
    pub(crate) fn retire(&mut self, seat: usize, threat: Threat) {
        self.expeditions[seat] = Row::EMPTY;
        self.threats = self.threats.without(threat);
        self.faced_threats = self.faced_threats.with(threat);
        self.active = self.active.without(seat);
    }

    #[inline]
    fn start_turn(&mut self, seat: usize) {
        (self.seat, self.turn_seat, self.phase) = (seat, seat, Phase::PlayCard);
        if self.playable() == 0 {
            self.discards.extend(self.hands[seat].iter());
            self.hands[seat] = Pile::EMPTY;
            self.phase = Phase::FaceThreat;
        }
    }

    fn end_round(&mut self, chance: &mut impl Chance) {
        if self.round < ROUNDS {
            self.start_round((self.seat + 1) % self.seat_count, chance);
        } else {
            self.phase = Phase::Over;
        }
    }

    fn start_round(&mut self, first_seat: usize, chance: &mut impl Chance) {
        let count = self.seat_count;
        let used = self.discarded_threats.with(self.faced_threats);
        let unused = Threats::ALL.without(used);
        self.open_round(if unused.len() < count {
            unused.with(used.draw(count - unused.len(), chance))
        } else {
            unused.draw(count, chance)
        });

        let full_hand = if count == 2 { 9 } else { 6 };
        if self.deck.len() < count * full_hand {
            self.deck.shuffle_under(&self.discards, chance);
            self.discards = Pile::EMPTY;
        }
        for _ in 0..full_hand.min(self.deck.len() / count) {
            for seat in (first_seat..count).chain(0..first_seat) {
                self.hands[seat].add(self.deck.draw());
            }
        }
        self.start_turn(first_seat);
    }

    /// All of a round's start but the deal.
    pub(crate) fn open_round(&mut self, threats: Threats) {
        let used = self.discarded_threats.with(self.faced_threats);
        let ran_out = Threats::ALL.without(used).len() < self.seat_count;
        self.discarded_threats = if ran_out { Threats::NONE } else { used };
        (self.threats, self.faced_threats) = (threats, Threats::NONE);
        self.round += 1;
        self.active = Seats::first(self.seat_count);
        self.intimidated = None;
    }
}
