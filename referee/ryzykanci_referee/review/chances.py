"""Each seat's chance to win at one moment of a game."""

from math import exp, log
from random import Random
from statistics import fmean

from ryzykanci import State
from ryzykanci.simulator import Worlds
from ryzykanci_referee.review.model import PLAYOUTS, Chances
from ryzykanci_referee.review.turns import Turn

TRUST = 0.67
"""How far the log-odds of playouts are believed. `scripts/measure_review.py trust` tests it."""

_SURPRISE = 0.005
"""About the chance of an outcome that no playout had."""
_DIGITS = 3
_LEAST_WORLDS = 25


def as_seat_knows(turn: Turn, playouts: int = PLAYOUTS, trust: float = TRUST) -> Chances:
    """Just after the seat's move, from what it knew when it chose."""
    worlds = turn.sample(max(_LEAST_WORLDS, playouts // 8), Random(f"chances {turn.event}"))
    wins = _mean_wins(turn.after(turn.played, worlds))
    return _rounded(turn.event, [calibrated(win, s, turn, trust) for s, win in enumerate(wins)])


def from_treasures(event: int, state: State) -> Chances:
    """Between rounds and at the end, from what everyone has seen banked."""
    return _rounded(event, _mean_wins(Worlds.of([state])))


def calibrated(win: float, seat: int, turn: Turn, trust: float = TRUST) -> float:
    """A seat's real chance to win, if its mean over the playouts from this turn is `win`.

    Simulated players always choose alike, and real ones do not, so playouts are too sure. This
    moves their result towards an equal chance for all, unless no opponent is left to choose.
    """
    contenders = len(turn.view.players) - len(turn.forfeited)
    if seat in turn.forfeited or contenders == 1 or not turn.view.opponents:
        return win
    log_odds = log((win + _SURPRISE) / (1 - win + _SURPRISE))
    equal = -log(contenders - 1)
    return 1 / (1 + exp(-equal - trust * (log_odds - equal)))


def _mean_wins(worlds: Worlds) -> list[float]:
    wins, each = worlds.array("win"), range(len(worlds))
    return [fmean([wins[world, seat] for world in each]) for seat in range(worlds.seat_count)]


def _rounded(event: int, wins: list[float]) -> Chances:
    return Chances(event, tuple(round(win, _DIGITS) for win in wins))
