//! Observations and actions, as `sdk/ryzykanci/learning.py` defines them.

use simulator::{MAX_SEATS, Move, Pile, State, Threat};

use crate::memory::Memories;

const CARDS: usize = 56;
const ROW: usize = 12;
const OTHERS: usize = MAX_SEATS - 1;
/// A card of a row is 1 at its character, and 1 at its symbol.
const PLACE: usize = 7 + 8;

// Where each field starts.
const DECISION: usize = 0;
const ROUND: usize = DECISION + 9;
const INTIMIDATED: usize = ROUND + 3;
const THREATS: usize = INTIMIDATED + 7;
const DISCARDED_THREATS: usize = THREATS + 12;
const DISCARDS: usize = DISCARDED_THREATS + 12;
const DECK_SIZE: usize = DISCARDS + CARDS;
const BURIED: usize = DECK_SIZE + 1;
const SEATED: usize = BURIED + CARDS;
const ACTIVE: usize = SEATED + MAX_SEATS;
const TURN: usize = ACTIVE + MAX_SEATS;
const HAND_SIZES: usize = TURN + MAX_SEATS;
const SCORES: usize = HAND_SIZES + MAX_SEATS;
const HANDS: usize = SCORES + MAX_SEATS;
const TREASURES: usize = HANDS + MAX_SEATS * CARDS;
const EXPEDITIONS: usize = TREASURES + MAX_SEATS * CARDS;
pub const OBSERVATION_SIZE: usize = EXPEDITIONS + MAX_SEATS * ROW * PLACE;

// Where each kind of action starts.
const PLAY_CARD: usize = 0;
const SWAP_HANDS: usize = PLAY_CARD + 2 * CARDS;
const TAKE_BACK: usize = SWAP_HANDS + OTHERS;
const SWAP_CARDS: usize = TAKE_BACK + ROW;
const BURY_CARD: usize = SWAP_CARDS + ROW * OTHERS * ROW;
const GIVE_CARD: usize = BURY_CARD + CARDS;
const RETURN_CARD: usize = GIVE_CARD + OTHERS * CARDS;
const INTIMIDATE: usize = RETURN_CARD + CARDS;
const FACE_THREAT: usize = INTIMIDATE + 6;
pub const ACTION_COUNT: usize = FACE_THREAT + 12 + (ROW - 2);

/// The number of its kind, and its action. A position past the twelfth has none.
#[inline]
pub fn action(state: &State, legal: Move) -> (usize, Option<usize>) {
    let other = |seat| if seat > state.seat { seat } else { seat + state.seat_count } - state.seat - 1;
    match legal {
        Move::PlayCard { card, side } => (0, Some(PLAY_CARD + 2 * card.index() + side as usize)),
        Move::SwapHands { target_seat } => (1, Some(SWAP_HANDS + other(target_seat))),
        Move::TakeBack { position } => (2, (position < ROW).then_some(TAKE_BACK + position)),
        Move::SwapCards {
            position,
            target_seat,
            target_position,
        } => {
            let offset = (position * OTHERS + other(target_seat)) * ROW + target_position;
            (
                3,
                (position.max(target_position) < ROW).then_some(SWAP_CARDS + offset),
            )
        }
        Move::BuryCard { card } => (4, Some(BURY_CARD + card.index())),
        Move::GiveCard { target_seat, card } => (
            5,
            Some(GIVE_CARD + other(target_seat) * CARDS + card.index()),
        ),
        Move::ReturnCard { card } => (6, Some(RETURN_CARD + card.index())),
        Move::Intimidate { character } => (7, Some(INTIMIDATE + character as usize)),
        Move::FaceThreat { threat, position } => {
            let bridges = if threat > Threat::RopeBridge {
                ROW - 2
            } else {
                position
            };
            (
                8,
                (position < ROW - 1).then_some(FACE_THREAT + threat as usize + bridges),
            )
        }
    }
}

/// Writes over zeros. The observer is the seat to move, unless the game is over.
pub fn observe(
    state: &State,
    memories: &Memories,
    scores: &[i32],
    observer: usize,
    numbers: &mut [u8; OBSERVATION_SIZE],
    mask: &mut [u8; ACTION_COUNT],
) {
    state.for_each_move(|legal| {
        let (kind, action) = action(state, legal);
        numbers[DECISION + kind] = 1;
        action.inspect(|&action| mask[action] = 1);
    });
    numbers[ROUND + state.round - 1] = 1;
    if let Some(character) = state.intimidated {
        numbers[INTIMIDATED + character as usize] = 1;
    }
    for threat in Threat::ALL {
        numbers[THREATS + threat as usize] = state.threats.contains(threat).into();
        numbers[DISCARDED_THREATS + threat as usize] =
            state.discarded_threats.contains(threat).into();
    }
    put_counts(numbers, DISCARDS, &state.discards);
    numbers[DECK_SIZE] = state.deck.len() as u8;
    for (depth, card) in memories.buried_by(observer).rev() {
        numbers[BURIED + card.index()] = depth as u8;
    }
    for (place, seat) in (observer..state.seat_count).chain(0..observer).enumerate() {
        numbers[SEATED + place] = 1;
        numbers[ACTIVE + place] = state.active.contains(seat).into();
        numbers[TURN + place] = (seat == state.turn_seat).into();
        numbers[HAND_SIZES + place] = state.hands[seat].len() as u8;
        numbers[SCORES + place] = scores[seat].min(i8::MAX.into()) as u8;
        let hands = if place == 0 {
            &state.hands
        } else {
            &memories.hands[observer]
        };
        put_counts(numbers, HANDS + place * CARDS, &hands[seat]);
        put_counts(numbers, TREASURES + place * CARDS, &state.treasures[seat]);
        for (position, card) in state.expeditions[seat].iter().take(ROW).enumerate() {
            let start = EXPEDITIONS + (place * ROW + position) * PLACE;
            numbers[start + card.character() as usize] = 1;
            numbers[start + 7 + card.symbol() as usize] = 1;
        }
    }
}

#[inline]
fn put_counts(numbers: &mut [u8], start: usize, pile: &Pile) {
    numbers[start..start + CARDS].copy_from_slice(pile.counts());
}
