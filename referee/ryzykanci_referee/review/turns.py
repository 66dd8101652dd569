"""The moves of a recorded game, each with only what its seat could know."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from random import Random

from ryzykanci import Knowledge, Move, Moved, View
from ryzykanci.rules.replay import Replay
from ryzykanci.simulator import Worlds
from ryzykanci_bots.expert_bot import WEIGHTS


@dataclass(frozen=True)
class Turn:
    """One move. It holds no hidden card, and nothing of what happened next."""

    event: int
    knowledge: Knowledge
    """The seat's next turn changes this."""
    view: View
    moves: tuple[Move, ...]
    played: Move
    forfeited: tuple[int, ...]

    @property
    def is_decision(self) -> bool:
        """False for a forced move, and for the random moves that follow a forfeit."""
        return len(self.moves) > 1 and self.view.seat not in self.forfeited

    def sample(self, count: int, random: Random) -> Worlds:
        return Worlds.sample(self.knowledge, self.view, self.moves, count, random)

    def after(self, move: Move, worlds: Worlds) -> Worlds:
        """Copies of the worlds at the end of the round, if the seat makes this move."""
        worlds = worlds.copy()
        worlds.apply(move)
        worlds.play_out(WEIGHTS, self.view.round)
        return worlds


def turns(replay: Replay, seats: Collection[int]) -> Iterator[Turn]:
    knowledge = {seat: Knowledge(replay.cards) for seat in seats}
    told = dict.fromkeys(seats, 0)
    for state, event in replay.follow():
        if isinstance(event, Moved) and (seat := event.seat) in seats:
            knowledge[seat].observe(state.history(seat, told[seat]))
            told[seat] = index = len(state.events)
            view, moves = state.view(seat), tuple(state.legal_moves)
            yield Turn(index, knowledge[seat], view, moves, event.move, state.forfeited)
