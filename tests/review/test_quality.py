"""Short forms of scripts/measure_review.py."""

from statistics import fmean

import measure_review as measure
import pytest

from ryzykanci_bots.greedy_bot import Greedy


def test_a_planted_blunder_is_among_the_three_costliest():
    ranks = measure.blunder_ranks(measure.QuickExpert, measure.worst_threat, 1, playouts=24)
    assert list(ranks) in ([1], [2], [3])


def test_the_reported_mistakes_hold_in_another_sample():
    _, checked = measure.checked_mistakes(Greedy, 1, playouts=24, worlds=1000)
    assert checked and all(cost > 0 for _, cost in checked)


def test_the_chances_beat_an_equal_guess():
    replays = [measure.play(Greedy, 4 * number)[0] for number in range(20)]
    made = list(measure.forecasts(replays))
    assert fmean((forecast.chance - forecast.won) ** 2 for forecast in made) < 0.23


@pytest.mark.long
@pytest.mark.parametrize("blunder", [measure.worst_threat, measure.worst_move])
def test_four_blunders_in_five_are_among_the_three_costliest(blunder):
    ranks = measure.blunder_ranks(measure.QuickExpert, blunder, 20)
    assert sum(rank in (1, 2, 3) for rank in ranks) >= 16


@pytest.mark.long
def test_the_chances_are_right_on_both_sides_of_a_half():
    made = list(measure.forecasts(measure.play(measure.QuickExpert, s)[0] for s in range(200)))
    for is_likely in (False, True):
        errors = [f.chance - f.won for f in made if (f.chance > 0.5) == is_likely]
        assert abs(fmean(errors)) < 0.05
