"""Whether one decision was a mistake.

The best of many noisy estimates looks better than it is. So three separate samples are drawn. The
first picks a move, the second says whether that move is worth measuring, and only the third
measures the cost.
"""

from dataclasses import dataclass
from math import ceil, fsum, log2, sqrt
from random import Random
from statistics import fmean

from ryzykanci import Move
from ryzykanci.simulator import Worlds
from ryzykanci.simulator.evaluation import evaluate
from ryzykanci_bots.expert_bot import LEAD, WEIGHTS
from ryzykanci_referee.rating.lead import lead
from ryzykanci_referee.review.chances import calibrated
from ryzykanci_referee.review.model import DIGITS, PLAYOUTS, Mistake
from ryzykanci_referee.review.turns import Turn

LEAST_COST = 0.01
"""A smaller loss is not called a mistake."""
STANDARD_ERRORS = 3
"""A cost must be so many standard errors above zero."""

_WANTED_ERROR = 0.006
"""The standard error that the default effort aims at."""
_LEAST_WORLDS = 100
"""With fewer, a sample says too little about its own error."""
_WIN_TOLERANCE = 0.005
"""A move that gains points is not better if it lowers the chance to win by more than this."""


@dataclass(frozen=True)
class Gain:
    """How much better one move does than the move that was played, in the same worlds."""

    deviation: float
    """Of one world's gain."""
    worlds: int
    win_played: float
    win_better: float
    points: float

    @property
    def mean(self) -> float:
        return self.win_better - self.win_played + LEAD * self.points

    @property
    def error(self) -> float:
        return self.deviation / sqrt(self.worlds)


def judge(turn: Turn, playouts: int = PLAYOUTS) -> Mistake | None:
    random = Random(f"judge {turn.event}")
    better = _best_move(turn, playouts, random)
    if better is turn.played:
        return None
    trial = measure_gain(turn, better, max(_LEAST_WORLDS, playouts // 8), random)
    if trial.mean + trial.error < LEAST_COST:
        return None
    needed = round((trial.deviation / _WANTED_ERROR) ** 2 * playouts / PLAYOUTS)
    gain = measure_gain(turn, better, max(trial.worlds, min(needed, playouts)), random)
    if gain.mean < max(LEAST_COST, STANDARD_ERRORS * gain.error):
        return None
    if gain.win_better < gain.win_played - _WIN_TOLERANCE:
        return None
    numbers = gain.mean, gain.error, gain.win_played, gain.win_better, gain.points
    return Mistake(
        turn.event, turn.view.seat, turn.played, better, *(round(n, DIGITS) for n in numbers)
    )


def _best_move(turn: Turn, playouts: int, random: Random) -> Move:
    """As `expert` chooses: each stage drops the worse half. The played move wins a tie."""
    moves = sorted(turn.moves, key=lambda move: move is not turn.played)
    totals, stages = dict.fromkeys(moves, 0.0), ceil(log2(len(moves)))
    for _ in range(stages):
        count = ceil(playouts / (stages * len(moves)))
        estimates = evaluate(turn.knowledge, turn.view, moves, count, WEIGHTS, random)
        for move, estimate in zip(moves, estimates, strict=True):
            totals[move] += count * (estimate.win + LEAD * estimate.lead)
        moves = sorted(moves, key=lambda move: -totals[move])[: ceil(len(moves) / 2)]
    return moves[0]


def measure_gain(turn: Turn, better: Move, count: int, random: Random) -> Gain:
    worlds, seat = turn.sample(count, random), turn.view.seat
    wins, leads = _outcomes(turn.after(turn.played, worlds), seat)
    better_wins, better_leads = _outcomes(turn.after(better, worlds), seat)
    win_played, played_slope = _calibrated_mean(wins, turn)
    win_better, better_slope = _calibrated_mean(better_wins, turn)
    points = fmean(better_leads) - fmean(leads)
    # The delta method: what each world adds to the noise of the calibrated gain.
    parts = [
        better_slope * better_win - played_slope * win + LEAD * (better_lead - played_lead)
        for win, played_lead, better_win, better_lead in zip(
            wins, leads, better_wins, better_leads, strict=True
        )
    ]
    centre = fmean(parts)
    deviation = sqrt(fsum((part - centre) ** 2 for part in parts) / (count - 1))
    return Gain(deviation, count, win_played, win_better, points)


def _calibrated_mean(wins: list[float], turn: Turn) -> tuple[float, float]:
    """The seat's chance to win, and how fast that rises with the mean of `wins`."""
    mean, seat, step = fmean(wins), turn.view.seat, 1e-6
    chance = calibrated(mean, seat, turn)
    return chance, (calibrated(mean + step, seat, turn) - chance) / step


def _outcomes(worlds: Worlds, seat: int) -> tuple[list[float], list[float]]:
    """The seat's chance to win and its lead, in each world."""
    wins, scores = worlds.array("win"), worlds.array("scores")
    seats, each = range(worlds.seat_count), range(len(worlds))
    leads = [lead([scores[world, s] for s in seats], seat) for world in each]
    return [wins[world, seat] for world in each], leads
