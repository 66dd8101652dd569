"""The class that authors subclass."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from ryzykanci.rules.cards import STANDARD_DECK, Card
from ryzykanci.rules.events import Event
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import Move
from ryzykanci.rules.scoring import GameResult
from ryzykanci.rules.state import State
from ryzykanci.rules.view import View

if TYPE_CHECKING:
    from ryzykanci.simulator import Estimate, Policy, Worlds


class Bot(ABC):
    """Subclass this and write `choose`. Each game gets a new object, so keep state on `self`.

    An exception in any method forfeits only that game.
    """

    max_games: ClassVar[int] = 512
    """How many games may be in progress at once. Lower it if each game needs much memory."""

    seat: int
    """Your seat, counted from 0."""
    seat_count: int
    """How many players there are."""
    cards: tuple[Card, ...] = STANDARD_DECK
    """All 63 cards in play."""

    # The runtime sets these. The defaults are for a bot that a unit test creates.
    _random_seed = 0
    _deadline: float | None = None
    _note = ""
    _unread: Any = ()
    """Messages whose events `knowledge` has not read yet. Most bots never use `knowledge`."""

    @abstractmethod
    def choose(self, view: View, moves: list[Move]) -> Move:
        """Return one of `moves`. There are always two or more, all of one kind."""

    def on_start(self) -> None:  # noqa: B027
        """Called at the start of the game, before any event."""

    def on_event(self, event: Event) -> None:  # noqa: B027
        """Called with each event in order, including your own moves, before the next `choose`."""

    def on_end(self, result: GameResult) -> None:  # noqa: B027
        """Called at the end of the game, after the last event."""

    @cached_property
    def random(self) -> Random:
        """A random generator that the referee seeds, so that a game can be repeated."""
        return Random(self._random_seed)

    @property
    def time_left(self) -> float:
        """The seconds left for this decision, not counting the reserve."""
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
        """A random game that agrees with everything that you have seen, at this decision."""
        return self.knowledge.sample(view, moves, self.random)

    def evaluate(
        self, view: View, moves: Sequence[Move], playouts: int, policy: "Policy" = "simple"
    ) -> list["Estimate"]:
        """Estimate each of `moves` by `playouts` simulated games to the end of the round.

        Every move is tried in the same sampled games. `policy` is how all the simulated players
        choose: "simple", "random", or a dict of weights for the features of a move.
        """
        from ryzykanci.simulator.evaluation import evaluate  # It takes 0.1 s to load.

        return evaluate(self.knowledge, view, moves, playouts, policy, self.random)

    def sample_worlds(self, view: View, moves: Sequence[Move], count: int) -> "Worlds":
        """`count` games like those of `sample`, in the fast simulator, for your own evaluation."""
        from ryzykanci.simulator import Worlds

        return Worlds.sample(self.knowledge, view, moves, count, self.random)

    def note(self, text: object) -> None:
        """Show a line beside this move in the replay. No other bot sees it."""
        self._note = f"{self._note}\n{text}" if self._note else str(text)
