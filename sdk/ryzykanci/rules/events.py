"""What happens in a game, and how much of it each seat sees."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from ryzykanci.rules.cards import Card, Worded, listed
from ryzykanci.rules.moves import BuryCard, GiveCard, Move, ReturnCard
from ryzykanci.rules.threats import Threat


class Fault(Worded):
    """Why a bot forfeited a game."""

    NO_START = 1
    CRASH = 2
    TIMEOUT = 3
    BAD_ANSWER = 4
    ERROR = 5
    LIMIT = 6


@dataclass(frozen=True, slots=True)
class RoundStarted:
    round: int
    first_seat: int
    threats: tuple[Threat, ...]
    hands: tuple[tuple[Card, ...], ...]
    deck: tuple[Card, ...]
    """What is left after the deal, top first."""
    reshuffled: bool
    """Whether the discards were shuffled and put under the deck before the deal."""

    def __str__(self) -> str:
        return f"round {self.round}: seat {self.first_seat} starts, facing {listed(self.threats)}"


@dataclass(frozen=True, slots=True)
class Moved:
    seat: int
    move: Move
    note: str = ""
    """The bot's note. In replays only."""

    def __str__(self) -> str:
        return f"seat {self.seat} chooses to {self.move}"


@dataclass(frozen=True, slots=True)
class CardDrawn:
    seat: int
    card: Card

    def __str__(self) -> str:
        return f"seat {self.seat} draws {self.card}"


@dataclass(frozen=True, slots=True)
class HandReceived:
    seat: int
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        several_hidden = len(self.cards) > 1 and Card.HIDDEN in self.cards
        cards = f"{len(self.cards)} cards" if several_hidden else listed(self.cards)
        return f"seat {self.seat} receives {cards}"


@dataclass(frozen=True, slots=True)
class Stuck:
    seat: int
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return f"seat {self.seat} is stuck and discards {listed(self.cards)}"


@dataclass(frozen=True, slots=True)
class ExpeditionEnded:
    seat: int
    lost: tuple[Card, ...]
    banked: tuple[Card, ...]

    def __str__(self) -> str:
        return f"seat {self.seat} loses {listed(self.lost)} and banks {listed(self.banked)}"


@dataclass(frozen=True, slots=True)
class Forfeited:
    seat: int
    fault: Fault
    detail: str = ""
    """What went wrong. In replays only."""

    def __str__(self) -> str:
        return f"seat {self.seat} forfeits ({self.fault})"


Event: TypeAlias = (
    RoundStarted | Moved | CardDrawn | HandReceived | Stuck | ExpeditionEnded | Forfeited
)


def seen_by(seat: int, event: Event, turn_seat: int) -> Event:
    """The event as a seat sees it: the very same object if nothing in it is hidden.

    `turn_seat` is whose turn it was, and so who receives a card returned to a Collector.
    """
    match event:
        case Moved(mover, move, note):
            seen = _move_seen_by(seat, mover, move, turn_seat)
            return event if seen is move and not note else Moved(mover, seen)
        case RoundStarted(round, first_seat, threats, hands, deck, reshuffled):
            hands = tuple(h if s == seat else _hidden(h) for s, h in enumerate(hands))
            return RoundStarted(round, first_seat, threats, hands, _hidden(deck), reshuffled)
        case CardDrawn(drawer) if drawer != seat:
            return CardDrawn(drawer, Card.HIDDEN)
        case HandReceived(receiver, cards) if receiver != seat:
            return HandReceived(receiver, _hidden(cards))
        case Forfeited(loser, fault, detail) if detail:
            return Forfeited(loser, fault)
    return event


def history_seen_by(seat: int, events: Iterable[Event]) -> list[Event]:
    """A game's events, from the first, as a seat sees them."""
    seen = []
    turn_seat = -1
    for event in events:
        seen.append(seen_by(seat, event, turn_seat))
        if isinstance(event, Moved):
            turn_seat = event.seat
    return seen


def _move_seen_by(seat: int, mover: int, move: Move, turn_seat: int) -> Move:
    if seat != mover:
        match move:
            case BuryCard():
                return BuryCard(Card.HIDDEN)
            case GiveCard(target) if seat != target:
                return GiveCard(target, Card.HIDDEN)
            case ReturnCard() if seat != turn_seat:
                return ReturnCard(Card.HIDDEN)
    return move


def _hidden(cards: tuple[Card, ...]) -> tuple[Card, ...]:
    return (Card.HIDDEN,) * len(cards)
