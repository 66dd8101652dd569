"""`Bot.evaluate`"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import Move
from ryzykanci.rules.view import View
from ryzykanci.simulator import wasm, wire
from ryzykanci.simulator.policy import Policy, packed

_WORLDS_PER_CALL = 4096
"""Small enough that Ctrl-C works quickly."""


@dataclass(frozen=True, slots=True)
class Estimate:
    """How a move does on average, at the end of the round."""

    win: float
    """The chance to win the game. Before the last round, it is estimated from the treasures."""
    lead: float
    """Your score minus the mean score of the other players."""


def evaluate(
    knowledge: Knowledge,
    view: View,
    moves: Sequence[Move],
    playouts: int,
    policy: Policy,
    random: Random,
) -> list[Estimate]:
    playouts = wire.whole_number("playouts", playouts, 1)
    weights, sampler = packed(policy), wire.sampler(knowledge, view, moves, random)
    wins, leads = [0.0] * len(moves), [0.0] * len(moves)
    for done in range(0, playouts, _WORLDS_PER_CALL):
        count = wire.numbers(min(_WORLDS_PER_CALL, playouts - done))
        sums = wasm.call("evaluate", sampler, wire.seeds(random), weights, count)
        for index, (win, lead) in enumerate(struct.iter_unpack("<2d", sums)):
            wins[index] += win
            leads[index] += lead
    return [Estimate(w / playouts, lead / playouts) for w, lead in zip(wins, leads, strict=True)]
