"""From the protocol's messages to the rules' objects. A number with no name is a ValueError."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ryzykanci.rules.cards import Card, Character
from ryzykanci.rules.events import (
    CardDrawn,
    Event,
    ExpeditionEnded,
    Fault,
    Forfeited,
    HandReceived,
    Moved,
    RoundStarted,
    Stuck,
)
from ryzykanci.rules.moves import (
    BuryCard,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    Side,
    SwapCards,
    SwapHands,
    TakeBack,
)
from ryzykanci.rules.replay import Replay
from ryzykanci.rules.scoring import GameResult, SeatResult
from ryzykanci.rules.threats import Threat
from ryzykanci.rules.view import Player, View
from ryzykanci.v1 import game_pb2 as pb

_card = lru_cache(maxsize=None)(Card)
_threat = lru_cache(maxsize=None)(Threat)


def decode_cards(numbers: Sequence[int]) -> tuple[Card, ...]:
    # Slicing a repeated field is much quicker than iterating over it.
    return tuple(map(_card, numbers[:]))


def _threats(numbers: Sequence[int]) -> tuple[Threat, ...]:
    return tuple(map(_threat, numbers[:]))


def decode_move(move: pb.Move) -> Move:
    match move.WhichOneof("kind"):
        case "play_card":
            return PlayCard(Card(move.play_card.card), Side(move.play_card.side))
        case "swap_hands":
            return SwapHands(move.swap_hands.target_seat)
        case "take_back":
            return TakeBack(move.take_back.position)
        case "swap_cards":
            swap = move.swap_cards
            return SwapCards(swap.position, swap.target_seat, swap.target_position)
        case "bury_card":
            return BuryCard(Card(move.bury_card.card))
        case "give_card":
            return GiveCard(move.give_card.target_seat, Card(move.give_card.card))
        case "return_card":
            return ReturnCard(Card(move.return_card.card))
        case "intimidate":
            return Intimidate(Character(move.intimidate.character))
        case "face_threat":
            return FaceThreat(Threat(move.face_threat.threat), move.face_threat.position)
    raise ValueError("a move has no kind")


def decode_event(event: pb.Event) -> Event | None:
    """None for a kind of event that a later release has added."""
    match event.WhichOneof("kind"):
        case "moved":
            return Moved(event.moved.seat, decode_move(event.moved.move), event.moved.note)
        case "round_started":
            started = event.round_started
            return RoundStarted(
                started.round,
                started.first_seat,
                _threats(started.threats),
                tuple(decode_cards(hand.cards) for hand in started.hands),
                decode_cards(started.deck),
                started.reshuffled,
            )
        case "card_drawn":
            return CardDrawn(event.card_drawn.seat, _card(event.card_drawn.card))
        case "hand_received":
            return HandReceived(event.hand_received.seat, decode_cards(event.hand_received.cards))
        case "stuck":
            return Stuck(event.stuck.seat, decode_cards(event.stuck.cards))
        case "expedition_ended":
            ended = event.expedition_ended
            return ExpeditionEnded(ended.seat, decode_cards(ended.lost), decode_cards(ended.banked))
        case "forfeited":
            forfeited = event.forfeited
            return Forfeited(forfeited.seat, Fault(forfeited.fault), forfeited.detail)
    return None


def decode_view(view: pb.View) -> View:
    return View(**view_fields(view))


def view_fields(view: pb.View) -> dict[str, Any]:
    return {
        "seat": view.seat,
        "round": view.round,
        "turn_seat": view.turn_seat,
        "hand": decode_cards(view.hand),
        "treasure": decode_cards(view.treasure),
        "players": tuple(
            Player(decode_cards(p.expedition), p.hand_size, p.treasure_size, p.active)
            for p in view.players[:]
        ),
        "threats": _threats(view.threats),
        "discarded_threats": _threats(view.discarded_threats),
        "discards": decode_cards(view.discards),
        "deck_size": view.deck_size,
        "intimidated": Character(view.intimidated) if view.intimidated else None,
    }


def decode_result(result: pb.GameResult) -> GameResult:
    seats = tuple(
        SeatResult(
            seat.place,
            seat.score,
            seat.gem_points,
            seat.artifact_points,
            seat.map_points,
            seat.treasure_size,
            seat.disqualified,
            seat.forfeited,
        )
        for seat in result.seats
    )
    return GameResult(seats, result.winner if result.HasField("winner") else None)


def decode_replay(replay: pb.Replay) -> Replay:
    events = []
    for index, message in enumerate(replay.events):
        try:
            event = decode_event(message)
        except ValueError as error:
            raise ValueError(f"event {index}: {error}") from None
        if event is None:
            raise ValueError(f"event {index} has no kind")
        events.append(event)
    result = decode_result(replay.result)
    return Replay(tuple(replay.players), tuple(events), result, tuple(replay.random_seeds))
