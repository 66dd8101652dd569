//! Arguments and answers as bytes. `sdk/ryzykanci/simulator/wire.py` is the other side.
//!
//! A number is 32 bits, little-endian, and a list is its length and then its items. Enums have the
//! protocol's numbers. What no rule of the game explains is a panic, since Python has checked it.

use simulator::{Card, Character, Error, Layout, Move, Random, Side, Slot, State, Threat};

const SHARE: usize = 100;

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, size: usize) -> &'a [u8] {
        self.0.split_off(..size).expect("the request is cut short")
    }

    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.bytes(N).try_into().unwrap()
    }

    pub fn number(&mut self) -> usize {
        u32::from_le_bytes(self.array()) as usize
    }

    pub fn float(&mut self) -> f32 {
        f32::from_le_bytes(self.array())
    }

    pub fn random(&mut self) -> Random {
        Random::new(u64::from_le_bytes(self.array()))
    }

    pub fn list<T, C: FromIterator<T>>(&mut self, mut item: impl FnMut(&mut Self) -> T) -> C {
        (0..self.number()).map(|_| item(self)).collect()
    }

    pub fn cards<C: FromIterator<Card>>(&mut self) -> C {
        self.list(|reader| card(reader.number()))
    }

    fn slots(&mut self) -> Vec<Slot> {
        self.list(|reader| match reader.number() {
            share @ SHARE.. => Slot::Share(share - SHARE),
            number => Slot::Card(card(number)),
        })
    }

    pub fn layout(&mut self) -> Layout {
        Layout {
            hands: self.list(Self::slots),
            deck: self.slots(),
            bags: self.list(Self::slots),
        }
    }

    /// Its kind, counted as in the protocol, and three fields.
    pub fn r#move(&mut self) -> Move {
        let [kind, a, b, c] = [(); 4].map(|()| self.number());
        match kind {
            1 => Move::PlayCard {
                card: card(a),
                side: [Side::Left, Side::Right][b - 1],
            },
            2 => Move::SwapHands { target_seat: a },
            3 => Move::TakeBack { position: a },
            4 => Move::SwapCards {
                position: a,
                target_seat: b,
                target_position: c,
            },
            5 => Move::BuryCard { card: card(a) },
            6 => Move::GiveCard {
                target_seat: a,
                card: card(b),
            },
            7 => Move::ReturnCard { card: card(a) },
            8 => Move::Intimidate {
                character: Character::ALL[a - 1],
            },
            9 => Move::FaceThreat {
                threat: Threat::ALL[a - 1],
                position: b,
            },
            _ => panic!("{kind} is no kind of move"),
        }
    }

    pub fn state(&mut self) -> Result<State, Error> {
        let threat = |reader: &mut Self| Threat::ALL[reader.number() - 1];
        let mut state = State::empty(self.number())?;
        [state.round, state.seat, state.turn_seat] = [(); 3].map(|()| self.number());
        state.intimidated = self
            .number()
            .checked_sub(1)
            .map(|index| Character::ALL[index]);
        state.active = self.list(Self::number);
        state.forfeited = self.list(Self::number);
        state.threats = self.list(threat);
        state.faced_threats = self.list(threat);
        state.discarded_threats = self.list(threat);
        state.deck = self.cards();
        state.discards = self.cards();
        for seat in 0..state.seat_count {
            state.hands[seat] = self.cards();
            state.expeditions[seat] = self.cards();
            state.treasures[seat] = self.cards();
        }
        let moves: Vec<Move> = self.list(Self::r#move);
        if !moves.is_empty() {
            state.resume(&moves)?;
        }
        Ok(state)
    }
}

fn card(number: usize) -> Card {
    Card::from_number(number as i32).expect("a card is hidden or does not exist")
}

pub fn put_number(out: &mut Vec<u8>, number: usize) {
    out.extend((number as u32).to_le_bytes());
}

pub fn put_float(out: &mut Vec<u8>, number: f32) {
    out.extend(number.to_le_bytes());
}

pub fn put_move(out: &mut Vec<u8>, made: Move) {
    let number = |card: Card| usize::from(card.number());
    let fields = match made {
        Move::PlayCard { card, side } => [1, number(card), side as usize + 1, 0],
        Move::SwapHands { target_seat } => [2, target_seat, 0, 0],
        Move::TakeBack { position } => [3, position, 0, 0],
        Move::SwapCards {
            position,
            target_seat,
            target_position,
        } => [4, position, target_seat, target_position],
        Move::BuryCard { card } => [5, number(card), 0, 0],
        Move::GiveCard { target_seat, card } => [6, target_seat, number(card), 0],
        Move::ReturnCard { card } => [7, number(card), 0, 0],
        Move::Intimidate { character } => [8, character as usize + 1, 0, 0],
        Move::FaceThreat { threat, position } => [9, threat as usize + 1, position, 0],
    };
    fields.into_iter().for_each(|field| put_number(out, field));
}
