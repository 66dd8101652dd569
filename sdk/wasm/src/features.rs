//! The features of a move, which a linear policy weighs. docs/simulator.md describes each.
//!
//! They use only what the seat in turn has seen: its hand, the rows, the treasures and the sizes.

use simulator::{Card, Character, Error, MAX_SEATS, Move, ROUNDS, Row, Side, State, Threat};

use crate::losses::{Valued, max, min, spread};
use crate::outlook::{PROMISES, Promise, Tally, scores};
use crate::wire::Reader;

const CHARACTERS: &[&str] = &[
    "reporter",
    "adventurer",
    "guide",
    "aeronaut",
    "professor",
    "collector",
    "hunter",
];
const THREATS: &[&str] = &[
    "trap",
    "sandstorm",
    "rope_bridge",
    "swamp",
    "spider_nest",
    "collapsing_temple",
    "volcano",
    "jaguar",
    "crash_landing",
    "native",
    "avalanche",
    "storm",
];
const TO_4: &[&str] = &["0", "1", "2", "3", "4"];
const LOSSES: &[&str] = &["least", "mean", "most"];
const GIFTS: &[&str] = &["give", "return"];
const PARTINGS: &[&str] = &["bury", "give", "return"];

/// Gives each family a constant, the index of its first feature. A family has a feature for each
/// way to fill the `{}` in its name from its lists.
macro_rules! families {
    ($($constant:ident $name:literal $($list:ident)*,)*) => {
        families!(@from 0; $($constant $($list)*,)*);
        const FAMILIES: &[(&str, &[&[&str]])] = &[$(($name, &[$($list),*])),*];
    };
    (@from $start:expr; $constant:ident $($list:ident)*, $($rest:tt)*) => {
        const $constant: usize = $start;
        families!(@from $constant + 1 $(* $list.len())*; $($rest)*);
    };
    (@from $start:expr;) => {
        pub const COUNT: usize = $start;
    };
}

families! {
    PLAY_WORTH "play.worth",
    SWAP_HANDS_SIZE "swap_hands.size",
    TAKE_BACK_WORTH "take_back.worth",
    SWAP_CARDS_WORTH "swap_cards.worth",
    PART_WORTH "{}.worth" PARTINGS,
    INTIMIDATE_PLAYED "intimidate.played",
    FACE_WORTH "face.worth",

    PLAY_VALUE "play.value.{}" CHARACTERS,
    PLAY_RISK "play.risk",
    PLAY_REGRET "play.regret",
    PLAY_LOSS "play.loss.{}.choices.{}" LOSSES TO_4,
    PLAY_CHOICES "play.{}.choices.{}" CHARACTERS TO_4,
    PLAY_SPARE "play.{}.spare.{}" CHARACTERS TO_4,
    PLAY_ROW "play.{}.row.{}" CHARACTERS TO_4,
    PLAY_OPPONENTS "play.{}.opponents.{}" CHARACTERS TO_4,
    PLAY_AFTER "play.{}.after.{}" CHARACTERS CHARACTERS,
    PLAY_BEFORE "play.{}.before.{}" CHARACTERS CHARACTERS,
    PLAY_TWIN "play.{}.twin" CHARACTERS,
    PLAY_HAND "play.{}.hand" CHARACTERS,
    PLAY_LARGER_HAND "play.adventurer.larger_hand",
    PLAY_GUIDE_UPGRADE "play.guide.upgrade",
    PLAY_AERONAUT_UPGRADE "play.aeronaut.upgrade",
    PLAY_PRIZE "play.aeronaut.prize",

    SWAP_HANDS_ROW "swap_hands.row",
    SWAP_HANDS_SHARED "swap_hands.shared",
    SWAP_HANDS_GIFT "swap_hands.gift",
    SWAP_HANDS_LEAD "swap_hands.lead",

    TAKE_BACK_CHARACTER "take_back.{}.spare.{}" CHARACTERS TO_4,
    TAKE_BACK_UPGRADE "take_back.upgrade",
    TAKE_BACK_STRANDED "take_back.stranded",
    TAKE_BACK_VALUE "take_back.value",
    TAKE_BACK_LOSS "take_back.loss.{}" LOSSES,

    SWAP_CARDS_VALUE "swap_cards.value",
    SWAP_CARDS_LOSS "swap_cards.loss.{}" LOSSES,
    SWAP_CARDS_FREED "swap_cards.freed",
    SWAP_CARDS_BLOCKED "swap_cards.blocked",
    SWAP_CARDS_GIVEN "swap_cards.given.{}" CHARACTERS,
    SWAP_CARDS_TAKEN "swap_cards.taken.{}" CHARACTERS,
    SWAP_CARDS_HARM "swap_cards.harm",
    SWAP_CARDS_LEAD "swap_cards.harm_to_leader",
    SWAP_CARDS_OPENS "swap_cards.opens",

    PART_VALUE "{}.value" PARTINGS,
    PART_COST "{}.cost" PARTINGS,
    PART_ONLY "{}.only.{}" PARTINGS CHARACTERS,
    PART_CHARACTER "{}.card.{}" PARTINGS CHARACTERS,
    GIFT "{}.gift" GIFTS,
    GIVE_SIZE "give.size",
    GIVE_SHARED "give.shared",

    INTIMIDATE_CHARACTER "intimidate.{}" CHARACTERS,
    INTIMIDATE_COST "intimidate.cost.choices.{}" TO_4,
    INTIMIDATE_HITS "intimidate.hits.{}" CHARACTERS,

    FACE_VALUE "face.value",
    FACE_THREAT "face.{}" THREATS,
    FACE_HARM "face.harm.{}" LOSSES,
}

/// The features below this index are quick to work out.
pub const BASIC: usize = PLAY_VALUE;

pub fn feature_names(_: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    for (pattern, lists) in FAMILIES {
        let mut names = vec![pattern.to_string()];
        for list in *lists {
            let filled = |name: String| list.iter().map(move |word| name.replacen("{}", word, 1));
            names = names.into_iter().flat_map(filled).collect();
        }
        out.extend(names.iter().flat_map(|name| name.bytes().chain(*b" ")));
    }
    Ok(())
}

/// What is known of each seat's treasure. It holds for as long as the seat is in the round.
pub struct Treasures {
    tallies: [Tally; MAX_SEATS],
    scores: [f32; MAX_SEATS],
}

impl Treasures {
    pub fn of(state: &State) -> Self {
        Self {
            tallies: state.treasures.each_ref().map(Tally::of),
            scores: scores(state),
        }
    }
}

/// A move's one basic feature, which is the kits' rule of thumb for its kind.
#[inline(always)]
pub fn basic(state: &State, treasures: &Treasures, candidate: Move) -> (usize, f32) {
    let row = &state.expeditions[state.seat];
    let worth = |card| treasures.tallies[state.seat].worth(card);
    let usable = |card: Card| {
        if row.has(card.character()) {
            0.0
        } else {
            worth(card)
        }
    };
    match candidate {
        Move::PlayCard { card, .. } => (PLAY_WORTH, worth(card)),
        Move::SwapHands { target_seat } => (SWAP_HANDS_SIZE, state.hands[target_seat].len() as f32),
        Move::TakeBack { position } => (TAKE_BACK_WORTH, worth(row[position])),
        Move::SwapCards {
            position,
            target_seat,
            target_position,
        } => {
            let theirs = state.expeditions[target_seat][target_position];
            (SWAP_CARDS_WORTH, worth(theirs) - worth(row[position]))
        }
        Move::BuryCard { card } => (PART_WORTH, usable(card)),
        Move::GiveCard { card, .. } => (PART_WORTH + 1, usable(card)),
        Move::ReturnCard { card } => (PART_WORTH + 2, usable(card)),
        Move::Intimidate { character } => (INTIMIDATE_PLAYED, row.has(character).into()),
        Move::FaceThreat { threat, position } => {
            let lost = (0..row.len()).filter(|&index| threat.takes(row, position, index));
            (FACE_WORTH, lost.map(|index| worth(row[index])).sum())
        }
    }
}

/// What all the moves of one choice share.
pub struct Choice<'a> {
    state: &'a State,
    treasures: &'a Treasures,
    promise: &'static Promise,
    row: Valued,
    /// Of the treasure and the row.
    tally: Tally,
    /// The open threats, and what each would take from the row as it is.
    threats: [(Threat, f32); MAX_SEATS],
    threat_count: usize,
    threat_share: f32,
    /// By character: how many cards the hand has, and the safe values of the best two.
    held: [u8; 7],
    best: [f32; 7],
    second: [f32; 7],
    /// Of the characters in the hand that the row lacks: their set, and their best cards' sum.
    playable: u8,
    hand_value: f32,
}

impl<'a> Choice<'a> {
    pub fn new(state: &'a State, treasures: &'a Treasures) -> Self {
        let (seat, promise) = (state.seat, &PROMISES[ROUNDS - state.round]);
        let (row, tally) = Valued::new(&state.expeditions[seat], treasures.tallies[seat], promise);
        let mut choice = Self {
            state,
            treasures,
            promise,
            row,
            tally,
            threats: [(Threat::Trap, 0.0); MAX_SEATS],
            threat_count: state.threats.len().min(MAX_SEATS),
            threat_share: 1.0 / state.threats.len() as f32,
            held: [0; 7],
            best: [0.0; 7],
            second: [0.0; 7],
            playable: 0,
            hand_value: 0.0,
        };
        for (place, threat) in choice.threats.iter_mut().zip(state.threats.iter()) {
            *place = (threat, row.loss(threat));
        }
        for card in state.hands[seat].distinct() {
            let (c, count) = (card.index() / 8, state.hands[seat].count(card));
            let value = choice.safe_value(card, &tally);
            let runner_up = if count > 1 {
                value
            } else {
                min(value, choice.best[c])
            };
            choice.second[c] = max(choice.second[c], runner_up);
            choice.best[c] = max(choice.best[c], value);
            choice.held[c] += count as u8;
            choice.playable |= 1 << c;
        }
        choice.playable &= !state.expeditions[seat].characters();
        choice.hand_value = members(choice.playable).map(|c| choice.best[c]).sum();
        choice
    }

    /// Gives `put` the index and the amount of each feature that depends only on `card_of` a move.
    #[inline]
    pub fn card_features(&self, candidate: Move, put: &mut impl FnMut(usize, f32)) {
        match candidate {
            Move::PlayCard { card, .. } => self.play(card, put),
            Move::BuryCard { card } => self.part(0, card, put),
            Move::GiveCard { card, .. } => self.part(1, card, put),
            Move::ReturnCard { card } => self.part(2, card, put),
            _ => {}
        }
    }

    /// The same for all the other features, but the basic one.
    #[inline]
    pub fn other_features(&self, candidate: Move, put: &mut impl FnMut(usize, f32)) {
        match candidate {
            Move::PlayCard { card, side } => self.play_on(card, side, put),
            Move::SwapHands { target_seat } => self.swap_hands(target_seat, put),
            Move::TakeBack { position } => self.take_back(position, put),
            Move::SwapCards {
                position,
                target_seat,
                target_position,
            } => {
                self.swap_cards(position, target_seat, target_position, put);
            }
            Move::BuryCard { .. } => {}
            Move::GiveCard { target_seat, card } => {
                self.gift(0, card, target_seat, put);
                put(GIVE_SIZE, self.state.hands[target_seat].len() as f32);
                put(GIVE_SHARED, self.shared(target_seat));
            }
            Move::ReturnCard { card } => self.gift(1, card, self.state.turn_seat, put),
            Move::Intimidate { character } => self.intimidate(character, put),
            Move::FaceThreat { threat, position } => self.face(threat, position, put),
        }
    }

    #[inline]
    fn play_on(&self, card: Card, side: Side, put: &mut impl FnMut(usize, f32)) {
        let value = self.tally.value(card, self.promise);
        let losses = self
            .open()
            .map(|(t, before)| self.row.loss_with(t, before, card, value, side));
        let choices = to_4(self.playable.count_ones() as usize - 1);
        for (index, loss) in spread(losses).into_iter().enumerate() {
            put(PLAY_LOSS + 5 * index + choices, loss);
        }
    }

    fn play(&self, card: Card, put: &mut impl FnMut(usize, f32)) {
        let (state, c) = (self.state, card.character() as usize);
        let (value, safe) = (
            self.tally.value(card, self.promise),
            self.safe_value(card, &self.tally),
        );
        let others = self.playable & !(1 << c);
        let choices = to_4(others.count_ones() as usize);
        put(PLAY_VALUE + c, value);
        put(PLAY_RISK, value - safe);
        put(PLAY_REGRET, self.best[c] - safe);
        put(PLAY_CHOICES + 5 * c + choices, 1.0);
        put(PLAY_SPARE + 5 * c + self.spare(), 1.0);
        put(PLAY_ROW + 5 * c + to_4(self.row.len), 1.0);
        put(PLAY_OPPONENTS + 5 * c + state.opponents().len(), 1.0);
        members(self.my_row().characters())
            .for_each(|played| put(PLAY_AFTER + 7 * c + played, 1.0));
        members(others).for_each(|held| put(PLAY_BEFORE + 7 * c + held, 1.0));
        put(PLAY_TWIN + c, self.second[c]);

        let hand_size = state.hands[state.seat].len();
        if hand_size == 1 {
            return; // The last card has no effect.
        }
        put(PLAY_HAND + c, self.hand_value - self.best[c]);
        match card.character() {
            Character::Adventurer => {
                let largest = state.opponents().iter().map(|s| state.hands[s].len()).max();
                put(
                    PLAY_LARGER_HAND,
                    largest.map_or(0.0, |n| (n + 1) as f32 - hand_size as f32),
                );
            }
            Character::Guide => put(PLAY_GUIDE_UPGRADE, max(0.0, self.upgrade())),
            Character::Aeronaut if self.row.len > 0 => {
                let rows = state
                    .opponents()
                    .iter()
                    .flat_map(|s| state.expeditions[s].iter());
                let prize = rows
                    .map(|&card| self.safe_value(card, &self.tally))
                    .fold(0.0, max);
                if prize > 0.0 {
                    put(PLAY_PRIZE, prize);
                    put(PLAY_AERONAUT_UPGRADE, self.upgrade());
                }
            }
            _ => {}
        }
    }

    /// The most that is gained by taking one card out of the row, so that another can be played.
    fn upgrade(&self) -> f32 {
        let gains = (0..self.row.len).map(|position| {
            let card = self.row.cards[position];
            self.best[card.character() as usize] - self.row.values[position] * self.safety(card)
        });
        gains.fold(f32::MIN, max)
    }

    fn swap_hands(&self, target: usize, put: &mut impl FnMut(usize, f32)) {
        let theirs = self.state.expeditions[target].characters();
        put(SWAP_HANDS_ROW, self.state.expeditions[target].len() as f32);
        put(SWAP_HANDS_SHARED, self.shared(target));
        put(
            SWAP_HANDS_GIFT,
            members(!theirs & 0x7F).map(|c| self.best[c]).sum(),
        );
        put(SWAP_HANDS_LEAD, self.lead_of(target));
    }

    fn take_back(&self, position: usize, put: &mut impl FnMut(usize, f32)) {
        let card = self.my_row()[position];
        let (c, value) = (card.character() as usize, self.row.value(position));
        let is_stranded = self.is_doubled(card) || self.state.intimidated == Some(card.character());
        put(TAKE_BACK_CHARACTER + 5 * c + self.spare(), 1.0);
        if is_stranded {
            put(TAKE_BACK_STRANDED, value);
        } else {
            put(
                TAKE_BACK_UPGRADE,
                max(0.0, self.best[c] - value * self.safety(card)),
            );
        }
        put(TAKE_BACK_VALUE, value);
        let rest = self.row.without(position);
        put_losses(TAKE_BACK_LOSS, self.open().map(|(t, _)| rest.loss(t)), put);
    }

    fn swap_cards(
        &self,
        here: usize,
        target: usize,
        there: usize,
        put: &mut impl FnMut(usize, f32),
    ) {
        let their_row = &self.state.expeditions[target];
        let (given, taken) = (self.my_row()[here], their_row[there]);
        let (out, back) = (given.character() as usize, taken.character() as usize);
        let value = self.tally.without(given).value(taken, self.promise);
        put(SWAP_CARDS_VALUE, value - self.row.value(here));
        let loss = |(threat, before)| self.row.loss_after_swap(threat, before, here, taken, value);
        put_losses(SWAP_CARDS_LOSS, self.open().map(loss), put);
        put(SWAP_CARDS_GIVEN + out, 1.0);
        put(SWAP_CARDS_TAKEN + back, 1.0);
        if out != back {
            put(
                SWAP_CARDS_FREED,
                if self.is_doubled(given) {
                    0.0
                } else {
                    self.best[out]
                },
            );
            put(
                SWAP_CARDS_BLOCKED,
                self.best[back] * f32::from(self.playable >> back & 1),
            );
            let their_hand = self.state.hands[target].len() as f32;
            put(
                SWAP_CARDS_OPENS,
                their_hand * f32::from(their_row.has(given.character())),
            );
        }
        let theirs = &self.treasures.tallies[target];
        let harm = self.safe_value(taken, theirs) - self.safe_value(given, theirs);
        put(SWAP_CARDS_HARM, harm / (self.state.seat_count - 1) as f32);
        put(SWAP_CARDS_LEAD, harm * self.lead_of(target) / 10.0);
    }

    fn part(&self, kind: usize, card: Card, put: &mut impl FnMut(usize, f32)) {
        let (c, value) = (
            card.character() as usize,
            self.safe_value(card, &self.tally),
        );
        put(PART_VALUE + kind, value);
        put(PART_CHARACTER + 7 * kind + c, 1.0);
        if self.playable >> c & 1 == 1 {
            put(PART_COST + kind, max(0.0, value - self.second[c]));
            put(PART_ONLY + 7 * kind + c, (self.held[c] == 1).into());
        }
    }

    #[inline]
    fn gift(&self, kind: usize, card: Card, receiver: usize, put: &mut impl FnMut(usize, f32)) {
        let can_play = !self.state.expeditions[receiver].has(card.character());
        let value = self.safe_value(card, &self.treasures.tallies[receiver]);
        put(GIFT + kind, value * f32::from(can_play));
    }

    fn intimidate(&self, character: Character, put: &mut impl FnMut(usize, f32)) {
        let (state, c) = (self.state, character as usize);
        put(INTIMIDATE_CHARACTER + c, 1.0);
        if self.playable >> c & 1 == 1 {
            put(
                INTIMIDATE_COST + to_4(self.playable.count_ones() as usize - 1),
                self.best[c],
            );
        }
        let lacking = state
            .opponents()
            .iter()
            .filter(|&s| !state.expeditions[s].has(character));
        put(
            INTIMIDATE_HITS + c,
            lacking.count() as f32 / (state.seat_count - 1) as f32,
        );
    }

    fn face(&self, threat: Threat, position: usize, put: &mut impl FnMut(usize, f32)) {
        let (state, row) = (self.state, self.my_row());
        let lost = if threat == Threat::Sandstorm {
            self.row.loss(threat)
        } else {
            let (mut tally, mut lost) = (self.tally, 0.0);
            for index in (0..row.len()).filter(|&index| threat.takes(row, position, index)) {
                tally = tally.without(row[index]);
                lost += tally.value(row[index], self.promise);
            }
            lost
        };
        put(FACE_VALUE, lost);
        put(FACE_THREAT + threat as usize, 1.0);
        for seat in state.opponents().iter() {
            let (theirs, _) = Valued::new(
                &state.expeditions[seat],
                self.treasures.tallies[seat],
                self.promise,
            );
            let left = state.threats.without(threat).iter();
            for (index, loss) in spread(left.map(|t| theirs.loss(t))).into_iter().enumerate() {
                put(FACE_HARM + index, loss / (state.seat_count - 1) as f32);
            }
        }
    }

    fn open(&self) -> impl Iterator<Item = (Threat, f32)> {
        self.threats[..self.threat_count].iter().copied()
    }

    fn my_row(&self) -> &Row {
        &self.state.expeditions[self.state.seat]
    }

    /// The share of the open threats that do not prey on a card.
    #[inline(always)]
    fn safety(&self, card: Card) -> f32 {
        1.0 - self.state.threats.preying_on(card).len() as f32 * self.threat_share
    }

    #[inline(always)]
    fn safe_value(&self, card: Card, tally: &Tally) -> f32 {
        tally.value(card, self.promise) * self.safety(card)
    }

    /// How many cards of the hand cannot be played as things stand.
    fn spare(&self) -> usize {
        to_4(self.state.hands[self.state.seat].len() - self.playable.count_ones() as usize)
    }

    fn is_doubled(&self, card: Card) -> bool {
        self.my_row()
            .iter()
            .filter(|other| other.character() == card.character())
            .count()
            > 1
    }

    /// How many characters lie in both rows.
    fn shared(&self, seat: usize) -> f32 {
        (self.my_row().characters() & self.state.expeditions[seat].characters()).count_ones() as f32
    }

    fn lead_of(&self, seat: usize) -> f32 {
        self.treasures.scores[seat] - self.treasures.scores[self.state.seat]
    }
}

/// The card that a move plays or parts with.
#[inline(always)]
pub fn card_of(candidate: Move) -> Option<Card> {
    match candidate {
        Move::PlayCard { card, .. }
        | Move::BuryCard { card }
        | Move::GiveCard { card, .. }
        | Move::ReturnCard { card } => Some(card),
        _ => None,
    }
}

#[inline(always)]
fn put_losses(family: usize, losses: impl Iterator<Item = f32>, put: &mut impl FnMut(usize, f32)) {
    (spread(losses).into_iter().enumerate()).for_each(|(index, loss)| put(family + index, loss));
}

fn to_4(count: usize) -> usize {
    count.min(4)
}

fn members(mut set: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
