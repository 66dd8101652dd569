"""A choice that a player made in a recorded game."""

from collections.abc import Sequence
from functools import cached_property

from ryzykanci.rules.cards import Card
from ryzykanci.rules.events import Event, Moved, history_seen_by
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import Move
from ryzykanci.rules.state import State
from ryzykanci.rules.view import View


class KnowledgeHistory:
    """What one seat knew before each event of a game. It is worked out only when asked for."""

    def __init__(self, seat: int, events: Sequence[Event], cards: Sequence[Card]) -> None:
        self._seat, self._events = seat, events
        self._known = {0: Knowledge(cards)}

    @cached_property
    def _seen(self) -> list[Event]:
        return history_seen_by(self._seat, self._events)

    def before(self, event: int) -> Knowledge:
        start = max(index for index in self._known if index <= event)
        knowledge = self._known[start].copy()
        knowledge.observe(self._seen[start:event])
        self._known[event] = knowledge
        return knowledge.copy()


class Decision:
    """A choice in a replay, from `Replay.decisions`. Changing one decision changes no other."""

    event: int
    """The index of the move in the replay's `events`."""
    seat: int
    player: str
    """The name of the bot or person in that seat."""
    state: State
    """The whole game before the move, hidden cards included. You can play it on with any moves.

    While the moves are the recorded ones, so are the random outcomes. After any other move, they
    are drawn from a seed that is fixed for this replay.
    """
    view: View
    """What `choose` was given."""
    moves: list[Move]
    """What `choose` was given: two or more."""
    choice: Move
    """The one of `moves` that was made."""
    note: str
    """The bot's note on this move, or an empty string."""

    def __init__(
        self, _state: State, _moved: Moved, _player: str, _history: KnowledgeHistory
    ) -> None:
        self.event, self.seat, self.player = len(_state.events), _moved.seat, _player
        self.state, self.view = _state.copy(), _state.view(self.seat)
        self.moves, self.choice, self.note = list(_state.legal_moves), _moved.move, _moved.note
        self._history = _history

    @cached_property
    def knowledge(self) -> Knowledge:
        """What the seat could know, as `Bot.knowledge` had it at this decision."""
        return self._history.before(self.event)

    def __repr__(self) -> str:
        return f"<Decision at event {self.event}: {self.player!r} chooses to {self.choice}>"
