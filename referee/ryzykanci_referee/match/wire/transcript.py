"""A game's events as bytes, encoded once for all seats. `rules/events.py` decides who sees what."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter

from ryzykanci import CardDrawn, Event, Moved, ReturnCard
from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci.rules.events import versions
from ryzykanci_referee.match.wire.encoding import encode_event, sized

WHOLE = MAX_SEATS
"""Stands for a seat that sees everything."""

_Forms = Sequence[bytes]
"""One event as each seat sees it, and then with nothing hidden. Each is `sized`."""
_FORM = [itemgetter(seat) for seat in range(WHOLE + 1)]
_MOVES: dict[int, _Forms] = {}
"""By id(), which is quick. The rules make only one object for each Moved."""
_KEPT: list[Moved] = []
"""Keeps those events alive, so that their ids are never reused."""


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
            forms.append(_MOVES.get(id(event)) or self._encode(event))
        return list(map(_FORM[seat], forms[start:]))

    def _encode(self, event: Event) -> _Forms:
        if type(event) is CardDrawn:
            return _cached_forms(event, event.seat)
        if type(event) is not Moved:
            return _forms(event, -1)
        if isinstance(event.move, ReturnCard):
            return _cached_forms(event, self._last_mover())
        _KEPT.append(event)
        return _MOVES.setdefault(id(event), _forms(event, event.seat))

    def _last_mover(self) -> int:
        index = len(self._forms) - 1
        while not isinstance(event := self._events[index], Moved):
            index -= 1
        return event.seat


def _forms(event: Event, turn_seat: int) -> _Forms:
    public, private = versions(event, turn_seat)
    whole = sized(encode_event(event))
    if public is event:
        return (whole,) * (WHOLE + 1)
    forms = [_cached_encoding(public)] * MAX_SEATS + [whole]
    for seat, version in private.items():
        forms[seat] = whole if version is event else sized(encode_event(version))
    return forms


_cached_forms = lru_cache(maxsize=None)(_forms)


@lru_cache(maxsize=256)
def _cached_encoding(event: Event) -> bytes:
    return sized(encode_event(event))
