"""One game under way at the referee."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter

from ryzykanci import (
    Card,
    CardDrawn,
    Event,
    ExpeditionEnded,
    Fault,
    Forfeited,
    GameResult,
    HandReceived,
    Move,
    Moved,
    ReturnCard,
    RoundStarted,
    State,
    Stuck,
)
from ryzykanci.rules.chance import derive
from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci.rules.events import seen_by
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.match import encoding

TEXT_LIMIT = 1000
NOTES_LIMIT = 8000
_WHOLE = -1
_BYSTANDER = MAX_SEATS


@dataclass(frozen=True, slots=True)
class Forfeit:
    seat: int
    fault: Fault
    detail: str
    log_end: str
    """What the bot had last printed, for its first forfeit of this kind in a leg."""


@dataclass(frozen=True, slots=True)
class Record:
    """A finished game, as plain data."""

    number: int
    players: tuple[str, ...]
    """By seat."""
    result: GameResult
    decisions: int
    forfeits: tuple[Forfeit, ...]
    replay: bytes | None
    """A Replay message, compressed with zlib."""


class Game:
    def __init__(
        self,
        number: int,
        state: State,
        cards: Sequence[Card],
        random_seeds: Sequence[int],
        deal: int = 0,
    ) -> None:
        self.number, self.state, self.random_seeds = number, state, random_seeds
        self.cards = sorted(cards)
        self.views = encoding.ViewEncoder(self.state)
        self.decisions = 0
        self._deal = deal
        self._forfeits: list[Forfeit] = []
        self._notes: dict[int, str] = {}
        self._note_sizes = [0] * state.seat_count
        self._encoded: list[tuple[bytes, ...]] = []
        """Each event so far as each seat sees it, and last whole."""

    @classmethod
    def dealt(cls, number: int, seat_count: int, deal: int, cards: Sequence[Card]) -> "Game":
        seeds = [derive(deal, "bot", seat) % 2**31 for seat in range(seat_count)]
        return cls(number, State(seat_count, deal, cards), cards, seeds, deal)

    @classmethod
    def recorded(cls, replay: Replay) -> "Game":
        """A recorded game before its first move."""
        return cls(0, replay.opening(), replay.cards, replay.random_seeds)

    def any_move(self) -> Move:
        """A random legal one."""
        moves = self.state.legal_moves
        return moves[derive(self._deal, "stand-in", len(self.state.events)) % len(moves)]

    def play(self, move: Move, note: str = "") -> None:
        """Make the move that the seat in turn has chosen."""
        state = self.state
        if note:
            note = note[:TEXT_LIMIT]
            self._note_sizes[state.seat] += len(note)
            if self._note_sizes[state.seat] <= NOTES_LIMIT:
                self._notes[len(state.events)] = note
        state.apply(move)

    def forfeit(self, seat: int, fault: Fault, detail: str, log_end: str = "") -> None:
        if not self.state.is_over and seat not in self.state.forfeited:
            self.state.forfeit(seat, fault, detail[:TEXT_LIMIT])
            self._forfeits.append(Forfeit(seat, fault, detail[:TEXT_LIMIT], log_end))

    def advance(self) -> bool:
        """Make the moves that nobody is asked for. False once the game is over."""
        state = self.state
        while moves := state.legal_moves:
            if len(moves) == 1:
                state.apply(moves[0])
            elif state.seat in state.forfeited:
                state.apply(self.any_move())
            else:
                return True
        return False

    def events_for(self, seat: int, start: int) -> list[bytes]:
        """The events from `start` on, encoded as that seat may see them."""
        encoded, events = self._encoded, self.state.events
        for event in events[len(encoded) :]:
            # The rules make one object of each plain Moved, and the cache keeps it alive.
            known = _MOVES_SEEN.get(id(event))
            encoded.append(known[1] if known else _encode(events, len(encoded)))
        return list(map(_PICK[seat], encoded[start:]))

    @cached_property
    def result(self) -> GameResult:
        return self.state.result()

    @cached_property
    def encoded_result(self) -> bytes:
        return encoding.encode_result(self.result)

    def record(self, players: tuple[str, ...], with_replay: bool) -> Record:
        replay = self._replay(players) if with_replay else None
        forfeits = tuple(self._forfeits)
        return Record(self.number, players, self.result, self.decisions, forfeits, replay)

    def _replay(self, players: Sequence[str]) -> bytes:
        events = self.events_for(_WHOLE, 0)
        for index, note in self._notes.items():
            moved = self.state.events[index]
            assert isinstance(moved, Moved)
            events[index] = _sized(Moved(moved.seat, moved.move, note))
        replay = encoding.encode_replay(players, events, self.encoded_result, self.random_seeds)
        return zlib.compress(replay)


_PICK = [*map(itemgetter, range(MAX_SEATS)), itemgetter(_WHOLE)]
_MOVES_SEEN: dict[int, tuple[Moved, tuple[bytes, ...]]] = {}
_UNSEEN_CARDS: dict[tuple[int, int | None], bytes] = {}


def _sized(event: Event) -> bytes:
    return encoding.sized(encoding.encode_event(event))


def _encode(events: Sequence[Event], index: int) -> tuple[bytes, ...]:
    event = events[index]
    if isinstance(event, (HandReceived, CardDrawn)):
        seen = [_to_bystanders(event)] * (MAX_SEATS + 1)
        seen[event.seat] = seen[_WHOLE] = _sized(event)
        return tuple(seen)
    if isinstance(event, (ExpeditionEnded, Stuck)):
        return (_sized(event),) * (MAX_SEATS + 1)
    if isinstance(event, RoundStarted):
        return _by_seat(event, event.first_seat, len(event.hands))
    if isinstance(event, Forfeited):
        return _by_seat(event, event.seat)
    if isinstance(event.move, ReturnCard):
        gift = next(e for i in range(index - 1, 0, -1) if isinstance(e := events[i], Moved))
        return _returned(event, gift.seat)
    _MOVES_SEEN[id(event)] = event, _by_seat(event, event.seat)
    return _MOVES_SEEN[id(event)][1]


def _by_seat(event: Event, turn_seat: int, seat_count: int = MAX_SEATS) -> tuple[bytes, ...]:
    whole = _sized(event)
    seen = [seen_by(seat, event, turn_seat) for seat in range(seat_count)]
    return (*[whole if other is event else _sized(other) for other in seen], whole)


def _to_bystanders(event: HandReceived | CardDrawn) -> bytes:
    """They see only who got how many cards."""
    key = event.seat, len(event.cards) if isinstance(event, HandReceived) else None
    if key not in _UNSEEN_CARDS:
        _UNSEEN_CARDS[key] = _sized(seen_by(_BYSTANDER, event, event.seat))
    return _UNSEEN_CARDS[key]


_returned = cache(_by_seat)
