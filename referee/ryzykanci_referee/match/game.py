"""One game in progress at the referee."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ryzykanci import Card, Fault, GameResult, Move, Moved, State
from ryzykanci.rules.chance import derive
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.match.wire import encoding
from ryzykanci_referee.match.wire.transcript import WHOLE, Transcript

TEXT_LIMIT = 1000
NOTES_LIMIT = 8000


@dataclass(frozen=True, slots=True)
class Forfeit:
    seat: int
    fault: Fault
    detail: str
    log_end: str
    """What the bot had last printed, for its first forfeit of this kind in a leg."""


@dataclass(slots=True)
class DecisionTimes:
    """How long a bot took over its decisions, in seconds."""

    count: int = 0
    total: float = 0.0
    worst: float = 0.0

    def add(self, seconds: float, worst: float) -> None:
        self.count += 1
        self.total += seconds
        if worst > self.worst:
            self.worst = worst

    def merge(self, other: "DecisionTimes") -> None:
        self.count += other.count
        self.total += other.total
        self.worst = max(self.worst, other.worst)

    @property
    def mean(self) -> float:
        return self.total / max(1, self.count)

    def as_json(self) -> dict[str, float]:
        return {"decisions": self.count, "mean_ms": 1000 * self.mean, "worst_ms": 1000 * self.worst}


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
    times: tuple[DecisionTimes, ...] = field(default=(), compare=False)
    """By seat."""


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
        self.views = encoding.ViewEncoder(state)
        self.transcript = Transcript(state.events)
        self.decisions = 0
        self.times = tuple(DecisionTimes() for _ in range(state.seat_count))
        self._deal = deal
        self._forfeits: list[Forfeit] = []
        self._notes: dict[int, str] = {}
        self._note_sizes = [0] * state.seat_count

    @classmethod
    def dealt(cls, number: int, seat_count: int, deal: int, cards: Sequence[Card]) -> "Game":
        seeds = [derive(deal, "bot", seat) % 2**31 for seat in range(seat_count)]
        return cls(number, State(seat_count, deal, cards), cards, seeds, deal)

    @classmethod
    def recorded(cls, replay: Replay) -> "Game":
        """A recorded game before its first move."""
        return cls(0, replay.opening(), replay.cards, replay.random_seeds)

    def any_move(self) -> Move:
        """A random legal move."""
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

    @cached_property
    def result(self) -> GameResult:
        return self.state.result()

    @cached_property
    def encoded_result(self) -> bytes:
        return encoding.encode_result(self.result)

    def record(self, players: tuple[str, ...], with_replay: bool) -> Record:
        replay = self._replay(players) if with_replay else None
        forfeits = tuple(self._forfeits)
        return Record(
            self.number, players, self.result, self.decisions, forfeits, replay, self.times
        )

    def _replay(self, players: Sequence[str]) -> bytes:
        events = self.transcript.seen_by(WHOLE)
        for index, note in self._notes.items():
            moved = self.state.events[index]
            assert isinstance(moved, Moved)
            noted = Moved(moved.seat, moved.move, note)
            events[index] = encoding.sized(encoding.encode_event(noted))
        replay = encoding.encode_replay(players, events, self.encoded_result, self.random_seeds)
        return zlib.compress(replay)
