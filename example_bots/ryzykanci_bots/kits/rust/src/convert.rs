//! Between the protocol's types and the simulator's.
//!
//! Moves, cards, threats and views go to the simulator by `try_into()`, and come back by `into()`.

use simulator::{self as sim, Error};

use crate::{Card, Event, Move, Player, Side, Threat, View, proto};

impl TryFrom<Move> for sim::Move {
    type Error = Error;

    fn try_from(kit: Move) -> Result<Self, Error> {
        Ok(match kit {
            Move::PlayCard(m) => Self::PlayCard {
                card: card(m.card)?,
                side: member(&[sim::Side::Left, sim::Side::Right], m.side)?,
            },
            Move::SwapHands(m) => Self::SwapHands {
                target_seat: index(m.target_seat)?,
            },
            Move::TakeBack(m) => Self::TakeBack {
                position: index(m.position)?,
            },
            Move::SwapCards(m) => Self::SwapCards {
                position: index(m.position)?,
                target_seat: index(m.target_seat)?,
                target_position: index(m.target_position)?,
            },
            Move::BuryCard(m) => Self::BuryCard {
                card: card(m.card)?,
            },
            Move::GiveCard(m) => Self::GiveCard {
                target_seat: index(m.target_seat)?,
                card: card(m.card)?,
            },
            Move::ReturnCard(m) => Self::ReturnCard {
                card: card(m.card)?,
            },
            Move::Intimidate(m) => Self::Intimidate {
                character: member(&sim::Character::ALL, m.character)?,
            },
            Move::FaceThreat(m) => Self::FaceThreat {
                threat: member(&sim::Threat::ALL, m.threat)?,
                position: index(m.position)?,
            },
        })
    }
}

impl From<sim::Move> for Move {
    fn from(simulated: sim::Move) -> Self {
        match simulated {
            sim::Move::PlayCard { card, side } => Self::PlayCard(proto::PlayCard {
                card: card.number().into(),
                side: match side {
                    sim::Side::Left => Side::Left.into(),
                    sim::Side::Right => Side::Right.into(),
                },
            }),
            sim::Move::SwapHands { target_seat } => Self::SwapHands(proto::SwapHands {
                target_seat: target_seat as i32,
            }),
            sim::Move::TakeBack { position } => Self::TakeBack(proto::TakeBack {
                position: position as i32,
            }),
            sim::Move::SwapCards {
                position,
                target_seat,
                target_position,
            } => Self::SwapCards(proto::SwapCards {
                position: position as i32,
                target_seat: target_seat as i32,
                target_position: target_position as i32,
            }),
            sim::Move::BuryCard { card } => Self::BuryCard(proto::BuryCard {
                card: card.number().into(),
            }),
            sim::Move::GiveCard { target_seat, card } => Self::GiveCard(proto::GiveCard {
                target_seat: target_seat as i32,
                card: card.number().into(),
            }),
            sim::Move::ReturnCard { card } => Self::ReturnCard(proto::ReturnCard {
                card: card.number().into(),
            }),
            sim::Move::Intimidate { character } => Self::Intimidate(proto::Intimidate {
                character: character as i32 + 1,
            }),
            sim::Move::FaceThreat { threat, position } => Self::FaceThreat(proto::FaceThreat {
                threat: Threat::from(threat).into(),
                position: position as i32,
            }),
        }
    }
}

impl TryFrom<Card> for sim::Card {
    type Error = Error;

    fn try_from(kit: Card) -> Result<Self, Error> {
        card(kit.into())
    }
}

impl From<sim::Card> for Card {
    fn from(simulated: sim::Card) -> Self {
        Self::try_from(i32::from(simulated.number())).unwrap_or_default()
    }
}

impl TryFrom<Threat> for sim::Threat {
    type Error = Error;

    fn try_from(kit: Threat) -> Result<Self, Error> {
        member(&Self::ALL, kit.into())
    }
}

impl From<sim::Threat> for Threat {
    fn from(simulated: sim::Threat) -> Self {
        Self::try_from(simulated as i32 + 1).unwrap_or_default()
    }
}

impl TryFrom<&View> for sim::View {
    type Error = Error;

    fn try_from(view: &View) -> Result<Self, Error> {
        let mut players = [sim::Player::ABSENT; sim::MAX_SEATS];
        for (simulated, player) in players.iter_mut().zip(&view.players) {
            *simulated = sim::Player {
                expedition: cards(&player.expedition)?,
                hand_size: index(player.hand_size)?,
                treasure_size: index(player.treasure_size)?,
                active: player.active,
            };
        }
        Ok(Self {
            seat: index(view.seat)?,
            seat_count: view.players.len(),
            round: index(view.round)?,
            turn_seat: index(view.turn_seat)?,
            hand: cards(&view.hand)?,
            treasure: cards(&view.treasure)?,
            players,
            threats: threats(&view.threats)?,
            discarded_threats: threats(&view.discarded_threats)?,
            discards: cards(&view.discards)?,
            deck_size: index(view.deck_size)?,
            intimidated: match view.intimidated {
                0 => None,
                number => Some(member(&sim::Character::ALL, number)?),
            },
        })
    }
}

impl From<sim::View> for View {
    fn from(view: sim::View) -> Self {
        let number = |card: sim::Card| i32::from(card.number());
        let threats = |set: sim::Threats| set.iter().map(|t| Threat::from(t).into()).collect();
        let players = view.players[..view.seat_count].iter().map(|player| Player {
            expedition: player.expedition.iter().copied().map(number).collect(),
            hand_size: player.hand_size as i32,
            treasure_size: player.treasure_size as i32,
            active: player.active,
        });
        Self {
            seat: view.seat as i32,
            round: view.round as i32,
            turn_seat: view.turn_seat as i32,
            hand: view.hand.iter().map(number).collect(),
            treasure: view.treasure.iter().map(number).collect(),
            players: players.collect(),
            threats: threats(view.threats),
            discarded_threats: threats(view.discarded_threats),
            discards: view.discards.iter().map(number).collect(),
            deck_size: view.deck_size as i32,
            intimidated: view.intimidated.map_or(0, |character| character as i32 + 1),
        }
    }
}

impl TryFrom<&Event> for sim::Event {
    type Error = Error;

    fn try_from(event: &Event) -> Result<Self, Error> {
        let seen = |numbers: &[i32]| {
            (!numbers.contains(&HIDDEN))
                .then(|| cards(numbers))
                .transpose()
        };
        Ok(match event {
            Event::RoundStarted(e) => Self::RoundStarted {
                first_seat: index(e.first_seat)?,
                round: index(e.round)?,
                threats: threats(&e.threats)?,
                hands: e
                    .hands
                    .iter()
                    .map(|hand| seen(&hand.cards))
                    .collect::<Result<_, _>>()?,
                hand_size: e.hands.first().map_or(0, |hand| hand.cards.len()),
                reshuffled: e.reshuffled,
            },
            Event::Moved(e) => {
                let seat = index(e.seat)?;
                match e
                    .kind()
                    .ok_or_else(|| Error::impossible("a move has no kind"))?
                {
                    Move::BuryCard(m) if m.card == HIDDEN => Self::BuriedUnseen { seat },
                    Move::GiveCard(m) if m.card == HIDDEN => Self::GaveUnseen { seat },
                    Move::ReturnCard(m) if m.card == HIDDEN => Self::ReturnedUnseen { seat },
                    made => Self::Moved {
                        seat,
                        made: made.try_into()?,
                    },
                }
            }
            Event::CardDrawn(e) => Self::CardDrawn {
                seat: index(e.seat)?,
                card: (e.card != HIDDEN).then(|| card(e.card)).transpose()?,
            },
            Event::HandReceived(e) => Self::HandReceived {
                seat: index(e.seat)?,
                cards: seen(&e.cards)?,
            },
            Event::Stuck(e) => Self::Stuck {
                seat: index(e.seat)?,
                cards: cards(&e.cards)?,
            },
            Event::ExpeditionEnded(e) => Self::ExpeditionEnded {
                seat: index(e.seat)?,
                lost: cards(&e.lost)?,
                banked: cards(&e.banked)?,
            },
            Event::Forfeited(e) => Self::Forfeited {
                seat: index(e.seat)?,
            },
        })
    }
}

const HIDDEN: i32 = Card::Unspecified as i32;

fn card(number: i32) -> Result<sim::Card, Error> {
    sim::Card::from_number(number)
        .ok_or_else(|| Error::impossible(format!("{number} is not a card")))
}

pub(crate) fn cards<T: FromIterator<sim::Card>>(numbers: &[i32]) -> Result<T, Error> {
    if numbers.len() > 63 {
        return Err(Error::impossible("a game has only 63 cards"));
    }
    numbers.iter().map(|&number| card(number)).collect()
}

fn threats(numbers: &[i32]) -> Result<sim::Threats, Error> {
    numbers
        .iter()
        .map(|&number| member(&sim::Threat::ALL, number))
        .collect()
}

/// The protocol numbers the members of an enum from 1.
fn member<T: Copy + std::fmt::Debug>(all: &[T], number: i32) -> Result<T, Error> {
    let found = all.get(index(number)?.wrapping_sub(1)).copied();
    found.ok_or_else(|| Error::impossible(format!("{number} stands for none of {all:?}")))
}

fn index(number: i32) -> Result<usize, Error> {
    usize::try_from(number).map_err(|_| Error::impossible(format!("{number} is negative")))
}
