"""What happens in a game, and how much of it each seat sees."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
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
    """The threats were opened and the hands dealt. Cards that you may not see are `Card.HIDDEN`."""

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
    """A seat made a move. A card in it that you may not see is `Card.HIDDEN`."""

    seat: int
    move: Move
    note: str = ""
    """The bot's note. In replays only."""

    def __str__(self) -> str:
        return f"seat {self.seat} chooses to {self.move}"


@dataclass(frozen=True, slots=True)
class CardDrawn:
    """A seat drew a card for its Professor. The other seats see `Card.HIDDEN`."""

    seat: int
    card: Card

    def __str__(self) -> str:
        return f"seat {self.seat} draws {self.card}"


@dataclass(frozen=True, slots=True)
class HandReceived:
    """A seat got a new hand by an Adventurer's exchange. The other seats see `Card.HIDDEN`."""

    seat: int
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        several_hidden = len(self.cards) > 1 and Card.HIDDEN in self.cards
        cards = f"{len(self.cards)} cards" if several_hidden else listed(self.cards)
        return f"seat {self.seat} receives {cards}"


@dataclass(frozen=True, slots=True)
class Stuck:
    """A seat could play none of its cards, and discarded them face up."""

    seat: int
    cards: tuple[Card, ...]

    def __str__(self) -> str:
        return f"seat {self.seat} is stuck and discards {listed(self.cards)}"


@dataclass(frozen=True, slots=True)
class ExpeditionEnded:
    """A seat faced a threat. It lost some cards of its row, and banked the rest as treasure."""

    seat: int
    lost: tuple[Card, ...]
    banked: tuple[Card, ...]

    def __str__(self) -> str:
        return f"seat {self.seat} loses {listed(self.lost)} and banks {listed(self.banked)}"


@dataclass(frozen=True, slots=True)
class Forfeited:
    """A bot lost the game by a fault. Random moves are made for it from now on."""

    seat: int
    fault: Fault
    detail: str = ""
    """What went wrong. In replays only."""

    def __str__(self) -> str:
        return f"seat {self.seat} forfeits ({self.fault})"


Event: TypeAlias = (
    RoundStarted | Moved | CardDrawn | HandReceived | Stuck | ExpeditionEnded | Forfeited
)
"""Any event. Use `match` or `isinstance` to tell them apart."""


def versions(event: Event, turn_seat: int) -> tuple[Event, Mapping[int, Event]]:
    """The event as everyone may see it, and by seat, the versions for the seats that see more.

    This is the only place that decides what an event shows. A version that hides nothing is the
    event object itself. `turn_seat` is whose turn it was: it gets a card returned to a Collector.
    """
    match event:
        case Stuck() | ExpeditionEnded():
            return event, {}
        case HandReceived():
            return _hidden_hand(event.seat, len(event.cards)), {event.seat: event}
        case Moved():
            moved = Moved(event.seat, event.move) if event.note else event
            match event.move:
                case BuryCard():
                    hidden: Move = BuryCard(Card.HIDDEN)
                    seats = [event.seat]
                case GiveCard(target):
                    hidden, seats = GiveCard(target, Card.HIDDEN), [event.seat, target]
                case ReturnCard():
                    hidden, seats = ReturnCard(Card.HIDDEN), [event.seat, turn_seat]
                case _:
                    return moved, {}
            return Moved(event.seat, hidden), dict.fromkeys(seats, moved)
        case CardDrawn():
            return CardDrawn(event.seat, Card.HIDDEN), {event.seat: event}
        case RoundStarted(round, first_seat, threats, hands, deck, reshuffled):
            backs, deck = tuple([_hidden(len(hand)) for hand in hands]), _hidden(len(deck))

            def showing(hands: tuple[tuple[Card, ...], ...]) -> RoundStarted:
                return RoundStarted(round, first_seat, threats, hands, deck, reshuffled)

            own = {s: showing((*backs[:s], hand, *backs[s + 1 :])) for s, hand in enumerate(hands)}
            return showing(backs), own
        case Forfeited():
            return Forfeited(event.seat, event.fault) if event.detail else event, {}


def seen_by(seat: int, event: Event, turn_seat: int) -> Event:
    """The event as one seat sees it."""
    public, private = versions(event, turn_seat)
    return private.get(seat, public)


def history_seen_by(seat: int, events: Iterable[Event]) -> list[Event]:
    """A game's events, from the first, as a seat sees them."""
    seen = []
    turn_seat = -1
    for event in events:
        seen.append(seen_by(seat, event, turn_seat))
        if isinstance(event, Moved):
            turn_seat = event.seat
    return seen


@cache
def _hidden(count: int) -> tuple[Card, ...]:
    return (Card.HIDDEN,) * count


@cache
def _hidden_hand(seat: int, count: int) -> HandReceived:
    return HandReceived(seat, _hidden(count))
