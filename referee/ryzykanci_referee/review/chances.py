"""Each seat's chance to win at one moment of a game."""

from random import Random
from statistics import fmean

from ryzykanci import State
from ryzykanci.simulator import Worlds
from ryzykanci_referee.review.model import PLAYOUTS, Chances
from ryzykanci_referee.review.turns import Turn

_DIGITS = 3
_LEAST_WORLDS = 25


def as_seat_knows(turn: Turn, playouts: int = PLAYOUTS) -> Chances:
    """Just after the seat's move, from what it knew when it chose."""
    worlds = turn.sample(max(_LEAST_WORLDS, playouts // 8), Random(f"chances {turn.event}"))
    return _mean(turn.event, turn.after(turn.played, worlds))


def from_treasures(event: int, state: State) -> Chances:
    """Between rounds and at the end, from what everyone has seen banked."""
    return _mean(event, Worlds.of([state]))


def _mean(event: int, worlds: Worlds) -> Chances:
    wins, each = worlds.array("win"), range(len(worlds))
    means = (fmean([wins[world, seat] for world in each]) for seat in range(worlds.seat_count))
    return Chances(event, tuple(round(mean, _DIGITS) for mean in means))
