//! How a simulated player chooses.

use simulator::{Move, Random, State};

use crate::features::{self, BASIC, Choice, Treasures, card_of};
use crate::wire::Reader;

pub enum Policy {
    Random,
    /// The move whose features have the highest weighted sum.
    Linear {
        weights: Box<[f32; features::COUNT]>,
        /// Whether only the basic features have a weight.
        is_basic: bool,
    },
}

impl Policy {
    /// A list of weights, which is empty for random moves.
    pub fn read(request: &mut Reader) -> Self {
        let weights: Vec<f32> = request.list(Reader::float);
        if weights.is_empty() {
            return Self::Random;
        }
        Self::Linear {
            is_basic: weights[BASIC..].iter().all(|&weight| weight == 0.0),
            weights: weights.try_into().expect("each feature has a weight"),
        }
    }

    /// `None` once the game is over.
    pub fn choose(
        &self,
        state: &State,
        treasures: &Treasures,
        random: &mut Random,
    ) -> Option<Move> {
        let Self::Linear { weights, is_basic } = self else {
            return state.random_move(random);
        };
        let basic = |candidate| {
            let (index, amount) = features::basic(state, treasures, candidate);
            weights[index] * amount
        };
        if *is_basic {
            return state.best_move(basic);
        }
        let choice = Choice::new(state, treasures);
        // Several moves have the same card, whose features are weighed only once.
        let mut by_card = [f32::NAN; 56];
        state.best_move(|candidate| {
            let mut sum = 0.0;
            if let Some(card) = card_of(candidate) {
                if by_card[card.index()].is_nan() {
                    choice.card_features(candidate, &mut |i, amount| sum += weights[i] * amount);
                    by_card[card.index()] = sum;
                }
                sum = by_card[card.index()];
            }
            choice.other_features(candidate, &mut |i, amount| sum += weights[i] * amount);
            sum + basic(candidate)
        })
    }

    pub fn play_out(&self, state: &mut State, last_round: usize, random: &mut Random) {
        if let Self::Random = self {
            return state.play_out_randomly(last_round, random);
        }
        while state.round <= last_round && !state.is_over() {
            let (round, treasures) = (state.round, Treasures::of(state));
            while state.round == round && !state.is_over() {
                let chosen = self.choose(state, &treasures, random);
                state
                    .apply(chosen.expect("a game that goes on has a move"), random)
                    .unwrap();
            }
        }
    }
}
