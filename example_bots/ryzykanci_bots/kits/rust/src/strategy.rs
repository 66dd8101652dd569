//! Your bot. Edit `choose`.
//!
//! A `Move` is a PlayCard, SwapHands, TakeBack, SwapCards, BuryCard, GiveCard, ReturnCard,
//! Intimidate or FaceThreat. `proto/ryzykanci/v1/game.proto` has their fields, and the view's.
//! Read cards and other enums through methods: `play.card()`, `view.hand()`, `view.threats()`.
//!
//! Helpers: `card.character()`, `card.symbol()`, `score(pile)`, `threat.outcomes(row, position)`,
//! `view.expedition()`, `game.random`, `game.note(text)` and `game.time_left()`.
//! To hear the result, add `on_end`. README.md shows the simulator.

use ryzykanci::{Bot, Card, Event, Game, Move, Side, Threat, View, score};

/// Each game gets one of its own.
pub struct Strategy {
    /// Everyone's treasure, by seat.
    piles: Vec<Vec<Card>>,
}

impl Bot for Strategy {
    fn new(game: &mut Game) -> Self {
        let piles = vec![Vec::new(); game.seat_count];
        Self { piles }
    }

    fn on_event(&mut self, _game: &mut Game, event: &Event) {
        if let Event::ExpeditionEnded(ended) = event {
            self.piles[ended.seat as usize].extend(ended.banked());
        }
    }

    /// Returns one of `moves`: two or more, all of one kind.
    fn choose(&mut self, game: &mut Game, view: &View, moves: &[Move]) -> Move {
        let mut valued: Vec<(Move, f64)> = moves.iter().map(|&m| (m, value(view, m))).collect();
        let best = valued.iter().map(|&(_, v)| v).fold(f64::MIN, f64::max);
        if best > 0.0 {
            let scores: Vec<i32> = self.piles.iter().map(|pile| score(pile)).collect();
            game.note(format!("hoping for {best:.1} points; scores: {scores:?}"));
        }
        valued.retain(|&(_, v)| v == best);
        valued[game.random.usize(..valued.len())].0
    }
}

/// Our score if the round ended after this move. Characters' effects are left to chance.
fn value(view: &View, candidate: Move) -> f64 {
    let mut row: Vec<Card> = view.expedition().collect();
    match candidate {
        Move::FaceThreat(face) => score_after(view, &row, face.threat(), face.position as usize),
        Move::PlayCard(play) => {
            match play.side() {
                Side::Left => row.insert(0, play.card()),
                _ => row.push(play.card()),
            }
            view.threats()
                .map(|threat| score_after(view, &row, threat, 0))
                .fold(0.0, f64::max)
        }
        _ => 0.0,
    }
}

/// Our mean score after facing a threat with this row.
fn score_after(view: &View, row: &[Card], threat: Threat, position: usize) -> f64 {
    let outcomes = threat.outcomes(row, position);
    let mut total = 0;
    for lost in &outcomes {
        let mut pile: Vec<Card> = view.treasure().collect();
        pile.extend(row);
        for card in lost {
            if let Some(index) = pile.iter().position(|held| held == card) {
                pile.swap_remove(index);
            }
        }
        total += score(&pile);
    }
    f64::from(total) / outcomes.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use ryzykanci::proto::{FaceThreat, GameStart, Player};

    fn face(threat: Threat) -> Move {
        Move::FaceThreat(FaceThreat {
            threat: threat.into(),
            position: 0,
        })
    }

    #[test]
    fn it_faces_the_threat_that_spares_its_gems() {
        let me = Player {
            expedition: vec![Card::GuideThreeGems.into(), Card::ReporterRing.into()],
            ..Player::default()
        };
        let view = View {
            players: vec![me, Player::default()],
            ..View::default()
        };
        let mut game = Game::new(&GameStart {
            seat_count: 2,
            ..GameStart::default()
        });
        let moves = [face(Threat::Volcano), face(Threat::Native)];

        let chosen = Strategy::new(&mut game).choose(&mut game, &view, &moves);

        assert_eq!(chosen, face(Threat::Volcano));
    }
}
