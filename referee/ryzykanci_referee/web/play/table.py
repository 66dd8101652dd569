"""One game between a person and bots, and all that the person may know of it."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ryzykanci import Fault, Forfeited
from ryzykanci.rules.replay import Replay
from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.planned_match import Entrant
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.replays.narrator import YOU
from ryzykanci_referee.replays.viewer.ending import Ending, ending
from ryzykanci_referee.replays.viewer.prompts import Prompt, prompt
from ryzykanci_referee.replays.viewer.steps import THREATS, Chronicle, Step

SEAT = 0
"""The person's seat."""

_FAULTS = {
    Fault.NO_START: "did not start",
    Fault.CRASH: "crashed",
    Fault.TIMEOUT: "ran out of time",
    Fault.BAD_ANSWER: "gave an answer that is not a legal move",
    Fault.ERROR: "failed with an error",
    Fault.LIMIT: "exceeded one of the server's limits",
}


@dataclass(frozen=True)
class Sight:
    """A table as the person who plays at it sees it."""

    status: Literal["choosing", "waiting", "over", "abandoned"]
    names: tuple[str, ...]
    seat: int
    threats: dict[int, str]
    """What each threat takes."""
    turn: int
    """The number of steps so far. Send it with the next move."""
    steps: tuple[Step, ...]
    prompt: Prompt | None = None
    ending: Ending | None = None
    forfeits: tuple[str, ...] = ()
    trouble: str = ""
    """What went wrong at the server."""


class Table:
    """While its status is "waiting", only the BotRunner may touch the game.

    The bots' moves are shown together, so their timing does not reveal who had a choice.
    """

    sight: Sight

    def __init__(
        self, guest: str, opponents: Sequence[Entrant], game_settings: GameSettings, deal: int
    ) -> None:
        self.guest = guest
        self.opponents = dict(enumerate(opponents, SEAT + 1))
        """By seat."""
        self.names = tuple(unique_names([YOU, *(entrant.label for entrant in opponents)]))
        self.clock = game_settings.clock
        self.game = Game.dealt(1, len(self.names), deal, game_settings.cards)
        self._chronicle = Chronicle(self.game.state.copy(), self.names, [SEAT])
        self._choosing = threading.Lock()
        self.moved_at = time.monotonic()
        self._show()

    @property
    def is_closed(self) -> bool:
        return self.sight.status in ("over", "abandoned")

    def look(self, since: int = 0) -> Sight:
        sight = self.sight
        return replace(sight, steps=sight.steps[since:])

    def choose(self, turn: int, move: int) -> bool:
        """Make the person's move. True if the table now waits for a bot."""
        with self._choosing:
            if self.sight.status != "choosing" or turn != self.sight.turn:
                raise Failed("The game has moved on since that choice was offered. Reload it.")
            moves = self.game.state.legal_moves
            if not 0 <= move < len(moves):
                raise BadInput(f"There is no move {move}. Give one from 0 to {len(moves) - 1}.")
            self.game.play(moves[move])
            self.moved_at = time.monotonic()
            self._show()
            return not self.game.state.is_over and self.game.state.seat != SEAT

    def advance(self) -> int | None:
        """Make the bots' forced moves. Returns the seat of the next bot that has a choice, or None.

        The person's forced moves are not made for them, so that they can follow the game.
        """
        state = self.game.state
        while not state.is_over and state.seat != SEAT:
            if len(state.legal_moves) > 1 and state.seat not in state.forfeited:
                return state.seat
            state.apply(self.game.any_move())
        self._show()
        return None

    def delay(self, why: str) -> None:
        self.sight = replace(self.sight, trouble=why)

    def abandon(self, why: str) -> None:
        self.sight = replace(self.sight, status="abandoned", trouble=why)

    def replay(self) -> Replay:
        if self.sight.status != "over":
            raise Failed("A replay shows every hand, so it is available only after the game.")
        events = tuple(self.game.state.events)
        return Replay(self.names, events, self.game.result, random_seeds=())

    def _show(self) -> None:
        state, names = self.game.state, self.names
        self._chronicle.catch_up(state.events)
        steps = tuple(self._chronicle.steps[SEAT])
        forfeits = tuple(
            f"{names[event.seat]} {_FAULTS[event.fault]}. It forfeits and comes last, and random "
            "moves finish its game."
            for event in state.events
            if isinstance(event, Forfeited)
        )
        sight = Sight("waiting", names, SEAT, THREATS, len(steps), steps, forfeits=forfeits)
        if state.is_over:
            sight = replace(sight, status="over", ending=ending(state, names))
        elif state.seat == SEAT:
            stuck = bool(steps[-1].places[SEAT].stuck)
            asked = prompt(state.view(SEAT), state.legal_moves, names, stuck)
            sight = replace(sight, status="choosing", prompt=asked)
        self.sight = sight
