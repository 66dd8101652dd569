"""Uniformly random play against the reference figures in docs/rules.md."""

from math import sqrt
from statistics import fmean, stdev

import pytest

from positions import playout
from ryzykanci import State

GAMES = REFERENCE_GAMES = 1500
ROUNDING = 0.05


def tolerance(by_game):
    """Four standard errors of the difference between our mean and the reference's, plus its
    rounding. The seats of a game are not independent, so a game is one observation."""
    return 4 * stdev(by_game) * sqrt(1 / GAMES + 1 / REFERENCE_GAMES) + ROUNDING


@pytest.mark.parametrize(
    ("seat_count", "decisions", "mean_score", "deviation"),
    [(2, 66.6, 20.5, 5.7), (3, 84.3, 14.5, 4.7), (4, 114.3, 14.5, 4.8), (5, 143.8, 14.4, 4.8)],
)
def test_random_play_matches_the_reference(seat_count, decisions, mean_score, deviation):
    counts, scores = [], []
    for seed in range(GAMES):
        state = State(seat_count, seed)
        counts.append(sum(len(now.legal_moves) > 1 for now in playout(state, seed)))
        scores.append([seat.score for seat in state.result().seats])
    assert fmean(counts) == pytest.approx(decisions, abs=tolerance(counts))

    means = [fmean(game) for game in scores]
    mean = fmean(means)
    assert mean == pytest.approx(mean_score, abs=tolerance(means))

    variances = [fmean((score - mean) ** 2 for score in game) for game in scores]
    ours = sqrt(fmean(variances))
    # A small error in a variance is one of 1 / (2 × deviation) times that in the deviation.
    errors = [variance / (2 * ours) for variance in variances]
    assert ours == pytest.approx(deviation, abs=tolerance(errors))
