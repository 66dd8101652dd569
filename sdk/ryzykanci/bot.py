"""The class that authors subclass."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any, ClassVar

from ryzykanci.rules.cards import STANDARD_DECK, Card
from ryzykanci.rules.events import Event
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import Move
from ryzykanci.rules.scoring import GameResult
from ryzykanci.rules.state import State
from ryzykanci.rules.view import View


class Bot(ABC):
    """One seat in one game. Each game gets a new object, so keep what you remember on `self`.

    An exception in any method forfeits that game alone.
    """

    max_games: ClassVar[int] = 512
    """How many games may be under way at once. Lower it if each takes much memory."""

    seat: int
    seat_count: int
    cards: tuple[Card, ...] = STANDARD_DECK
    """All 63 cards in play."""

    # The runtime sets these. The defaults serve a bot that a unit test has made.
    _random_seed = 0
    _deadline: float | None = None
    _note = ""
    _unread: Any = ()
    """Messages with events that `knowledge` has not had. Most bots never ask for it."""

    @abstractmethod
    def choose(self, view: View, moves: list[Move]) -> Move:
        """Return one of `moves`: two or more, all of one kind."""

    def on_start(self) -> None:  # noqa: B027
        """Called first."""

    def on_event(self, event: Event) -> None:  # noqa: B027
        """Called with each event in order, your own moves too, before the next `choose`."""

    def on_end(self, result: GameResult) -> None:  # noqa: B027
        """Called after the last event."""

    @cached_property
    def random(self) -> Random:
        """A generator that the referee seeds, so that a game can be repeated."""
        return Random(self._random_seed)

    @property
    def time_left(self) -> float:
        """Seconds left of this decision's share of the clock, without the reserve."""
        if self._deadline is None:
            self._deadline = time.monotonic() + 0.1
        return max(0.0, self._deadline - time.monotonic())

    @property
    def knowledge(self) -> Knowledge:
        """What this seat can know, up to this decision."""
        if self._unread:
            from ryzykanci.lazy import event_from  # The rules alone do not load protobuf.

            for message in self._unread:
                self._knowledge.observe(filter(None, map(event_from, message.events[:])))
            self._unread.clear()
        return self._knowledge

    @cached_property
    def _knowledge(self) -> Knowledge:
        return Knowledge(self.cards)

    def sample(self, view: View, moves: Sequence[Move]) -> State:
        """A whole game that agrees with all that you have seen, with the rest drawn at random."""
        return self.knowledge.sample(view, moves, self.random)

    def note(self, text: object) -> None:
        """Show a line beside this move in the replay. No other bot sees it."""
        self._note = f"{self._note}\n{text}" if self._note else str(text)
