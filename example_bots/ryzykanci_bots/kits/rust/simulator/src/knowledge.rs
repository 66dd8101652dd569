//! What one seat can know from its events, and whole games that agree with it.

use crate::error::require;
use crate::unseen::Unseen;
use crate::{Card, Chance, Error, Event, Move, Pile, State, Threat, View};

const LAYOUTS: usize = 256;

/// A perfect memory of one seat's events.
#[derive(Clone, Debug)]
pub struct Knowledge {
    cards: Pile,
    events: Vec<Event>,
    /// `None` before the first event.
    memory: Option<Memory>,
    /// Once an event is refused, nothing can be known.
    refusal: Option<Error>,
}

impl Knowledge {
    /// For a game with these 63 cards.
    pub fn new(cards: Pile) -> Self {
        Self {
            cards,
            events: Vec::new(),
            memory: None,
            refusal: None,
        }
    }

    pub fn treasure(&self, seat: usize) -> Pile {
        (self.memory.as_ref()).map_or(Pile::EMPTY, |memory| memory.table.treasures[seat])
    }

    /// The cards that were seen to go into a hand and must have stayed, then `None` for the rest.
    pub fn hand(&self, seat: usize) -> Vec<Option<Card>> {
        let slots = self.memory.iter().flat_map(|m| &m.unseen.any().hands[seat]);
        slots.map(|slot| slot.card()).collect()
    }

    /// Top first: `None`, but for the cards that this seat buried.
    pub fn deck(&self) -> Vec<Option<Card>> {
        let slots = self.memory.iter().flat_map(|m| &m.unseen.any().deck);
        slots.map(|slot| slot.card()).collect()
    }

    /// Takes in the seat's next event. The first of all is the start of round 1.
    pub fn observe(&mut self, event: Event) -> Result<(), Error> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.events.push(event);
        self.follow_last()
            .inspect_err(|error| self.refusal = Some(error.clone()))
    }

    /// A whole game at this decision that agrees with the events, or with no events, the view.
    pub fn sample(
        &self,
        view: &View,
        moves: &[Move],
        chance: &mut impl Chance,
    ) -> Result<State, Error> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        let mut state = match &self.memory {
            None => view.fill_in(&self.cards, chance)?,
            Some(memory) => {
                let mut state = memory.table;
                memory.unseen.sample(&mut state, chance);
                state.seat = view.seat;
                state.turn_seat = memory.gift.map_or(view.seat, |_| memory.collector);
                let agrees = view.seat < state.seat_count && state.view(view.seat) == *view;
                require(
                    agrees,
                    "this view is not the one that follows from the events so far",
                )?;
                state
            }
        };
        state.resume(moves)?;
        Ok(state)
    }

    fn follow_last(&mut self) -> Result<(), Error> {
        let seat_count = match &self.events[0] {
            Event::RoundStarted {
                round: 1, hands, ..
            } => hands.len(),
            _ => {
                return Err(Error::impossible(
                    "a game's events begin with the start of round 1",
                ));
            }
        };
        let memory = match &mut self.memory {
            Some(memory) => memory,
            none => none.insert(Memory::new(seat_count, self.cards, LAYOUTS)?),
        };
        let mut unread = &self.events[self.events.len() - 1..];
        loop {
            let followed = unread.iter().try_for_each(|event| memory.follow(event));
            if followed.is_ok() || memory.unseen.complete {
                return followed;
            }
            // The truth may be among the layouts that were dropped as unlikely.
            *memory = Memory::new(seat_count, self.cards, 4 * memory.unseen.limit)?;
            unread = &self.events;
        }
    }
}

#[derive(Clone, Debug)]
struct Memory {
    /// All that lies open. Its hands and its deck stay empty.
    table: State,
    unseen: Unseen,
    collector: usize,
    /// The Collector's card, if it was seen, until one is returned.
    gift: Option<Card>,
    /// The threat that is being faced.
    threat: Threat,
}

impl Memory {
    fn new(seat_count: usize, cards: Pile, limit: usize) -> Result<Self, Error> {
        let mut table = State::empty(seat_count)?;
        table.discards = cards;
        Ok(Self {
            table,
            unseen: Unseen::new(seat_count, limit),
            collector: 0,
            gift: None,
            threat: Threat::Trap,
        })
    }

    fn follow(&mut self, event: &Event) -> Result<(), Error> {
        let (table, unseen, seat) = (&mut self.table, &mut self.unseen, event.seat());
        require(
            seat < table.seat_count,
            "an event names a seat that the game lacks",
        )?;
        match event {
            Event::RoundStarted {
                round,
                threats,
                hands,
                hand_size,
                reshuffled,
                ..
            } => {
                table.open_round(*threats);
                let follows = (*round, hands.len()) == (table.round, table.seat_count);
                require(follows, "a round started out of turn")?;
                if *round == 1 || *reshuffled {
                    unseen.shuffle_under(&table.discards);
                    table.discards = Pile::EMPTY;
                }
                for dealt in 0..hand_size * hands.len() {
                    unseen.draw_unseen((seat + dealt) % hands.len())?;
                }
                for (holder, hand) in hands.iter().enumerate() {
                    hand.map_or(Ok(()), |cards| unseen.show(holder, &cards))?;
                }
            }
            Event::Moved { made, .. } => self.follow_move(seat, *made)?,
            Event::BuriedUnseen { .. } => unseen.bury_unseen(seat)?,
            Event::GaveUnseen { .. } => {
                self.collector = seat;
                unseen.mix(seat); // The card moves with the answer, which cannot be the same one.
            }
            Event::ReturnedUnseen { .. } => unseen.trade(self.collector, seat)?,
            Event::CardDrawn { card: None, .. } => unseen.draw_unseen(seat)?,
            Event::CardDrawn {
                card: Some(card), ..
            } => unseen.draw(seat, *card)?,
            Event::HandReceived { cards, .. } => {
                cards.map_or(Ok(()), |cards| unseen.show(seat, &cards))?;
            }
            Event::Stuck { cards, .. } => {
                cards
                    .iter()
                    .try_for_each(|card| unseen.remove(seat, card))?;
                table.discards.extend(cards.iter());
            }
            Event::ExpeditionEnded { lost, banked, .. } => {
                let row: Pile = table.expeditions[seat].iter().copied().collect();
                let is_row = row == lost.iter().chain(banked.iter()).collect();
                require(is_row, "an expedition ended with other cards than it held")?;
                table.discards.extend(lost.iter());
                table.treasures[seat].extend(banked.iter());
                table.retire(seat, self.threat);
                unseen.tidy();
            }
            Event::Forfeited { .. } => table.forfeited = table.forfeited.with(seat),
        }
        Ok(())
    }

    fn follow_move(&mut self, seat: usize, made: Move) -> Result<(), Error> {
        let (table, unseen) = (&mut self.table, &mut self.unseen);
        let (active, rows) = (table.active, &mut table.expeditions);
        match made {
            Move::PlayCard { card, side } => {
                unseen.remove(seat, card)?;
                rows[seat].add(card, side);
            }
            Move::SwapHands { target_seat } if active.contains(target_seat) => {
                unseen.swap_hands(seat, target_seat);
            }
            Move::TakeBack { position } if position < rows[seat].len() => {
                unseen.add(seat, rows[seat].remove(position));
            }
            Move::SwapCards {
                position,
                target_seat,
                target_position,
            } if active.contains(target_seat)
                && position < rows[seat].len()
                && target_position < rows[target_seat].len() =>
            {
                let mine = rows[seat][position];
                let theirs = rows[target_seat].replace(target_position, mine);
                rows[seat].replace(position, theirs);
            }
            Move::BuryCard { card } => unseen.bury(seat, card)?,
            Move::GiveCard { target_seat, card } if active.contains(target_seat) => {
                (self.collector, self.gift) = (seat, Some(card));
                unseen.remove(seat, card)?;
                unseen.add(target_seat, card);
            }
            Move::ReturnCard { card } => {
                let gift = self.gift.take().ok_or(Error::IllegalMove(made))?;
                unseen.remove(seat, gift)?; // If they are twins, it held both.
                unseen.remove(seat, card)?;
                unseen.add(seat, gift);
                unseen.add(self.collector, card);
            }
            Move::Intimidate { character } => table.intimidated = Some(character),
            Move::FaceThreat { threat, .. } => self.threat = threat,
            _ => return Err(Error::IllegalMove(made)),
        }
        Ok(())
    }
}
