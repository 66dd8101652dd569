//! Drives the kit's simulator. tests/support/simulators.py describes the commands.

use std::collections::VecDeque;
use std::io::{BufWriter, Write};

use prost::Message;
use ryzykanci::simulator::{self as sim, Card, Chance, Error, Pile, Random, State};
use ryzykanci::{Game, Move, View, proto};

struct Draws(VecDeque<i32>);

impl Chance for Draws {
    fn below(&mut self, bound: usize) -> usize {
        let draw = self.0.pop_front().expect("a draw is left") as usize;
        assert!(draw < bound);
        draw
    }
}

fn numbers(text: &str) -> Vec<i32> {
    text.split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect()
}

fn pile(text: &str) -> Result<Pile, Error> {
    let card = |n| Card::from_number(n).ok_or(Error::impossible("not a card"));
    numbers(text).into_iter().map(card).collect()
}

fn decoded<T: Message + Default>(hex: &str) -> T {
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
    T::decode(bytes.as_slice()).unwrap()
}

fn hex(message: impl Message) -> String {
    message
        .encode_to_vec()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn joined(things: impl IntoIterator<Item = impl ToString>) -> String {
    let words: Vec<String> = things.into_iter().map(|it| it.to_string()).collect();
    words.join(" ")
}

fn cards(cards: impl IntoIterator<Item = impl Into<Option<Card>>>) -> String {
    joined(
        cards
            .into_iter()
            .map(|card| card.into().map_or(0, Card::number)),
    )
}

fn shown(state: &State) -> String {
    let threats = |set: sim::Threats| joined(set.iter().map(|threat| threat as u8 + 1));
    let intimidated = state.intimidated.map_or(0, |c| c as usize + 1);
    let mut parts = vec![
        joined([state.round, state.seat, state.turn_seat, intimidated]),
        joined(state.active.iter()),
        joined(state.forfeited.iter()),
        threats(state.threats),
        threats(state.faced_threats),
        threats(state.discarded_threats),
        cards(state.deck.iter()),
        cards(state.discards.iter()),
    ];
    for seat in 0..state.seat_count {
        parts.push(cards(state.hands[seat].iter()));
        parts.push(cards(state.expeditions[seat].iter().copied()));
        parts.push(cards(state.treasures[seat].iter()));
    }
    let moves = state.legal_moves().into_iter();
    parts.push(joined(moves.map(|m| {
        hex(proto::Move {
            kind: Some(m.into()),
        })
    })));
    parts.join(";")
}

fn ranked(result: sim::GameResult, seat_count: usize) -> String {
    let (places, scores) = (&result.places[..seat_count], &result.scores[..seat_count]);
    let disqualified = joined(result.disqualified.iter());
    [
        joined(result.winner),
        joined(places),
        joined(scores),
        disqualified,
    ]
    .join(";")
}

fn kind(message: proto::Move) -> Result<Move, Error> {
    message.kind.ok_or(Error::impossible("a move has no kind"))
}

fn decide(game: &mut Game, count: i32, decision: proto::Decision) -> Result<String, Error> {
    if let Some(start) = &decision.start {
        *game = Game::new(start);
    }
    for event in decision.events {
        game.observe(event.kind.unwrap());
    }
    let view = decision.view.unwrap();
    let moves: Vec<Move> = decision
        .legal_moves
        .into_iter()
        .map(kind)
        .collect::<Result<_, _>>()?;
    let seats = 0..game.seat_count;
    let knowledge = game.knowledge()?;
    let mut known = vec![cards(knowledge.deck())];
    for seat in seats {
        known.push(cards(knowledge.hand(seat)));
        known.push(cards(knowledge.treasure(seat).iter()));
    }
    let mut parts = vec![known.join(";")];
    for _ in 0..count {
        parts.push(shown(&game.sample(&view, &moves)?));
    }
    Ok(parts.join("|"))
}

fn answer(
    line: &str,
    state: &mut State,
    game: &mut Game,
    random: &mut Random,
) -> Result<String, Error> {
    let parts: Vec<&str> = line.split(';').collect();
    let number = |part: usize| numbers(parts[part])[0];
    let draws = |part: usize| Draws(numbers(parts[part]).into());
    match parts[0] {
        "new" => *state = State::new(number(1) as usize, &pile(parts[2])?, &mut draws(3))?,
        "apply" => state.apply(kind(decoded(parts[1]))?.try_into()?, &mut draws(2))?,
        "show" => {}
        "view" => return Ok(hex(View::from(state.view(number(1) as usize)))),
        "result" => return Ok(ranked(state.result(), state.seat_count)),
        "rank" => {
            let piles: Vec<Pile> = parts[2..].iter().map(|text| pile(text).unwrap()).collect();
            let forfeited = numbers(parts[1]).iter().map(|&s| s as usize).collect();
            return Ok(ranked(sim::rank(&piles, forfeited), piles.len()));
        }
        "random" => {
            let moves = (0..number(1)).map(|_| state.random_move(random).map(Move::from));
            return Ok(joined(moves.map(|kind| hex(proto::Move { kind }))));
        }
        "play_out" => {
            let mut copy = *state;
            copy.play_out_randomly(number(1) as usize, random);
            return Ok(shown(&copy));
        }
        "play_last" => {
            let (mut copy, mut asked) = (*state, 0.0);
            copy.play_out(number(1) as usize, &mut draws(2), |_, _| {
                asked += 1.0;
                asked
            });
            return Ok(shown(&copy));
        }
        "decide" => return decide(game, number(1), decoded(parts[2])),
        _ => panic!("unknown command: {line}"),
    }
    Ok(shown(state))
}

fn main() {
    let mut state = State::empty(2).unwrap();
    let mut game = Game::new(&proto::GameStart::default());
    let mut random = Random::new(1);
    let mut out = BufWriter::new(std::io::stdout());
    for line in std::io::stdin().lines() {
        let said = answer(&line.unwrap(), &mut state, &mut game, &mut random);
        writeln!(
            out,
            "{}",
            said.unwrap_or_else(|error| format!("error {error}"))
        )
        .unwrap();
    }
}
