"""The moves of a recorded game, each with only what its seat could know."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from random import Random

from ryzykanci import Knowledge, Move, Moved, View
from ryzykanci.rules.decision import KnowledgeHistory
from ryzykanci.rules.replay import Replay
from ryzykanci.simulator import Worlds
from ryzykanci_bots.expert_bot import WEIGHTS


@dataclass(frozen=True)
class Turn:
    """One move. It holds no hidden card, and nothing of what happened next."""

    event: int
    knowledge: Knowledge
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
    """Unlike `Replay.decisions`, this has the forced moves too, which the charts need."""
    histories = {seat: KnowledgeHistory(seat, replay.events, replay.cards) for seat in seats}
    for state, event in replay.follow():
        if isinstance(event, Moved) and (seat := event.seat) in seats:
            index, view, moves = len(state.events), state.view(seat), tuple(state.legal_moves)
            knowledge = histories[seat].before(index)
            yield Turn(index, knowledge, view, moves, event.move, state.forfeited)
