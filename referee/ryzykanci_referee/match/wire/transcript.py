"""A game's events on the wire: each is encoded once, in every form in which it is seen."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from ryzykanci import (
    Card,
    CardDrawn,
    Event,
    ExpeditionEnded,
    Forfeited,
    HandReceived,
    Moved,
    ReturnCard,
    RoundStarted,
    Stuck,
)
from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci.rules.events import seen_by
from ryzykanci_referee.match.wire import encoding

WHOLE = MAX_SEATS
"""Stands for a seat that sees everything."""

_Forms = tuple[bytes, ...]
"""One event as each seat sees it, and last whole. Each is `sized`."""
_FORM = [itemgetter(seat) for seat in range(WHOLE + 1)]
_MOVES: dict[int, _Forms] = {}
"""By identity, which is quick. The rules make only one object of each Moved."""
_RETURNS: dict[tuple[int, int], _Forms] = {}
"""The same, and by who gets the card."""
_KEPT: list[Moved] = []
"""So that no other event can come to have one of those identities."""


class Transcript:
    __slots__ = ("_events", "_forms")

    def __init__(self, events: Sequence[Event]) -> None:
        """`events` is a state's own list, which grows."""
        self._events = events
        self._forms: list[_Forms] = []

    def seen_by(self, seat: int, start: int = 0) -> list[bytes]:
        """The events from `start` on."""
        forms = self._forms
        for event in self._events[len(forms) :]:
            forms.append(_MOVES.get(id(event)) or _ENCODE[type(event)](event, self))
        return list(map(_FORM[seat], forms[start:]))

    def _last_mover(self) -> int:
        index = len(self._forms) - 1
        while not isinstance(event := self._events[index], Moved):
            index -= 1
        return event.seat


def _by_the_rules(event: Event, turn_seat: int) -> _Forms:
    """Slow, and so for what is cached or rare."""
    seen = [seen_by(seat, event, turn_seat) for seat in range(MAX_SEATS)]
    return tuple(encoding.sized(encoding.encode_event(form)) for form in (*seen, event))


def _moved(event: Moved, transcript: Transcript) -> _Forms:
    if not isinstance(event.move, ReturnCard):
        _KEPT.append(event)
        return _MOVES.setdefault(id(event), _by_the_rules(event, event.seat))
    key = id(event), transcript._last_mover()
    if key not in _RETURNS:
        _KEPT.append(event)
        _RETURNS[key] = _by_the_rules(event, key[1])
    return _RETURNS[key]


def _forfeited(event: Forfeited, _: Transcript) -> _Forms:
    return _by_the_rules(event, event.seat)


# These do what `seen_by` does without making its objects, and a test holds them to it.


def _round_started(event: RoundStarted, _: Transcript) -> _Forms:
    hands = [encoding.dealt_hand(hand) for hand in event.hands]
    backs = [encoding.dealt_hand(bytes(len(hand))) for hand in event.hands]
    opening = encoding.round_opening(event)
    deck = bytes(len(event.deck))
    forms = [b""] * MAX_SEATS
    for seat, hand in enumerate(hands):
        seen = backs.copy()
        seen[seat] = hand
        forms[seat] = encoding.sized(encoding.round_started(opening, seen, deck))
    return (*forms, encoding.sized(encoding.round_started(opening, hands, event.deck)))


def _hand_received(event: HandReceived, _: Transcript) -> _Forms:
    own = encoding.hand_received(event.seat, event.cards)
    return _private(event.seat, own, encoding.hand_received(event.seat, bytes(len(event.cards))))


def _card_drawn(event: CardDrawn, _: Transcript) -> _Forms:
    own = encoding.card_drawn(event.seat, event.card)
    return _private(event.seat, own, encoding.card_drawn(event.seat, Card.HIDDEN))


def _private(seat: int, own: bytes, to_others: bytes) -> _Forms:
    forms = [encoding.sized(to_others)] * (WHOLE + 1)
    forms[seat] = forms[WHOLE] = encoding.sized(own)
    return tuple(forms)


def _public(event: Stuck | ExpeditionEnded, _: Transcript) -> _Forms:
    return (encoding.sized(encoding.encode_event(event)),) * (WHOLE + 1)


_ENCODE: dict[type, Callable[[Any, Transcript], _Forms]] = {
    Moved: _moved,
    RoundStarted: _round_started,
    HandReceived: _hand_received,
    CardDrawn: _card_drawn,
    Stuck: _public,
    ExpeditionEnded: _public,
    Forfeited: _forfeited,
}
