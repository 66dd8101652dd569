//! Batches of games: `Bot.evaluate` and `Worlds`.

use std::slice;

use simulator::{Card, Chance, Error, Layout, Move, Pile, Random, State, Threat};

use crate::features::{self, Choice, Treasures};
use crate::outlook::{scores, win_chances};
use crate::policy::Policy;
use crate::wire::{Reader, put_float, put_move, put_number};

/// A game with the luck that is ahead of it. Python keeps these as bytes, which it never reads.
#[derive(Clone)]
struct World {
    state: State,
    random: Random,
}

impl World {
    /// The rest of the request.
    fn all<'a>(request: &Reader<'a>) -> impl Iterator<Item = Self> + use<'a> {
        // SAFETY: Python hands back only what `put` wrote.
        let world = |bytes: &[u8]| unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() };
        request.0.chunks_exact(size_of::<Self>()).map(world)
    }

    fn put(&self, out: &mut Vec<u8>) {
        out.reserve(size_of::<Self>());
        // SAFETY: there is room, and Rust never looks at the padding that is written with it.
        unsafe {
            out.as_mut_ptr()
                .add(out.len())
                .cast::<Self>()
                .write_unaligned(self.clone());
            out.set_len(out.len() + size_of::<Self>());
        }
    }
}

/// A decision, with all that its seat knows.
struct Sampler {
    table: State,
    moves: Vec<Move>,
    /// None for a seat that has no events.
    layouts: Vec<Layout>,
    weights: Vec<f64>,
    random: Random,
}

impl Sampler {
    fn read(request: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            table: request.state()?,
            moves: request.list(Reader::r#move),
            layouts: request.list(Reader::layout),
            weights: request.list(|reader| f64::from(reader.float())),
            random: request.random(),
        })
    }

    fn sample(&mut self) -> World {
        let mut state = self.table;
        match self.layouts.get(self.random.weighted(&self.weights)) {
            Some(layout) => layout.deal(&mut state, &mut self.random),
            None => state.shuffle_unseen(state.seat, &mut self.random),
        }
        let random = Random::new(self.random.next_u64());
        World { state, random }
    }
}

/// For each move, the sums of its chances to win and of its leads.
pub fn evaluate(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let (mut sampler, policy) = (Sampler::read(request)?, Policy::read(request));
    let (seat, round) = (sampler.table.seat, sampler.table.round);
    let mut sums = vec![[0.0; 2]; sampler.moves.len()];
    for _ in 0..request.number() {
        let world = sampler.sample();
        for (&candidate, [wins, leads]) in sampler.moves.iter().zip(&mut sums) {
            let World {
                mut state,
                mut random,
            } = world.clone();
            state.apply(candidate, &mut random)?;
            policy.play_out(&mut state, round, &mut random);
            let scores = scores(&state);
            let others =
                (scores.iter().sum::<f32>() - scores[seat]) / (state.seat_count - 1) as f32;
            *wins += f64::from(win_chances(&state, &scores)[seat]);
            *leads += f64::from(scores[seat] - others);
        }
    }
    out.extend(sums.iter().flatten().flat_map(|sum| sum.to_le_bytes()));
    Ok(())
}

pub fn sample(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let mut sampler = Sampler::read(request)?;
    (0..request.number()).for_each(|_| sampler.sample().put(out));
    Ok(())
}

/// A new game for each seed.
pub fn deal(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let (seat_count, cards) = (request.number(), request.cards());
    for _ in 0..request.number() {
        let mut random = request.random();
        let state = State::new(seat_count, &cards, &mut random)?;
        World { state, random }.put(out);
    }
    Ok(())
}

/// Python's states, each with a seed.
pub fn load(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    for _ in 0..request.number() {
        let (state, random) = (request.state()?, request.random());
        World { state, random }.put(out);
    }
    Ok(())
}

/// Each world has an entry: 0 to wait, 1 and a move, or 2 and an index into its legal moves.
pub fn apply(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let size = request.number();
    let mut entries = Reader(request.bytes(size));
    for mut world in World::all(request) {
        let chosen = match entries.number() {
            0 => None,
            1 => Some(entries.r#move()),
            _ => {
                let (index, moves) = (entries.number(), world.state.legal_moves());
                let why = || format!("there is no move {index} in a world with {}", moves.len());
                Some(*moves.get(index).ok_or_else(|| Error::impossible(why()))?)
            }
        };
        chosen.map_or(Ok(()), |chosen| {
            world.state.apply(chosen, &mut world.random)
        })?;
        world.put(out);
    }
    Ok(())
}

pub fn step(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let policy = Policy::read(request);
    for mut world in World::all(request) {
        let World { state, random } = &mut world;
        if let Some(chosen) = policy.choose(state, &Treasures::of(state), random) {
            state.apply(chosen, random)?;
        }
        world.put(out);
    }
    Ok(())
}

pub fn play_out(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let (policy, last_round) = (Policy::read(request), request.number());
    for mut world in World::all(request) {
        policy.play_out(&mut world.state, last_round, &mut world.random);
        world.put(out);
    }
    Ok(())
}

/// One of the arrays of `Worlds`, by its name.
pub fn read(request: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    let size = request.number();
    let name = str::from_utf8(request.bytes(size)).unwrap();
    for World { state, .. } in World::all(request) {
        let seats = 0..state.seat_count;
        match name {
            "round" => out.push(state.round as u8),
            "seat" => out.push(state.seat as u8),
            "turn_seat" => out.push(state.turn_seat as u8),
            "intimidated" => out.push(state.intimidated.map_or(0, |c| c as u8 + 1)),
            "active" => out.extend(seats.map(|seat| u8::from(state.active.contains(seat)))),
            "threats" => out.extend(Threat::ALL.map(|t| u8::from(state.threats.contains(t)))),
            "hands" => put_counts(out, &state.hands[seats]),
            "treasures" => put_counts(out, &state.treasures[seats]),
            "discards" => put_counts(out, slice::from_ref(&state.discards)),
            "deck" => put_cards(out, state.deck.iter(), 63),
            "expeditions" => {
                seats.for_each(|seat| put_cards(out, state.expeditions[seat].iter().copied(), 30));
            }
            "scores" => seats.for_each(|s| put_number(out, state.treasures[s].score() as usize)),
            "places" => out.extend(
                state.result().places[seats]
                    .iter()
                    .map(|&place| place as u8),
            ),
            "win" => win_chances(&state, &scores(&state))[seats]
                .iter()
                .for_each(|&chance| put_float(out, chance)),
            "move_count" => put_number(out, state.legal_moves().len()),
            "moves" => state.for_each_move(|legal| put_move(out, legal)),
            "features" => put_features(out, &state),
            _ => panic!("there is no array called {name}"),
        }
    }
    Ok(())
}

fn put_counts(out: &mut Vec<u8>, piles: &[Pile]) {
    piles.iter().for_each(|pile| out.extend(pile.counts()));
}

fn put_cards(out: &mut Vec<u8>, cards: impl Iterator<Item = Card>, room: usize) {
    let end = out.len() + room;
    out.extend(cards.map(Card::number));
    out.resize(end, 0);
}

fn put_features(out: &mut Vec<u8>, state: &State) {
    let treasures = Treasures::of(state);
    let choice = Choice::new(state, &treasures);
    state.for_each_move(|legal| {
        let mut amounts = [0.0; features::COUNT];
        let (index, amount) = features::basic(state, &treasures, legal);
        amounts[index] = amount;
        let mut put = |index, amount| amounts[index] += amount;
        choice.card_features(legal, &mut put);
        choice.other_features(legal, &mut put);
        out.extend_from_slice(amounts.map(f32::to_le_bytes).as_flattened());
    });
}
