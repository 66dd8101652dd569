import pytest

from ryzykanci_referee.rating.intervals import place_intervals, rate_interval
from ryzykanci_referee.rating.skill import Rating


def test_wilsons_interval():
    assert rate_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_places_are_shared_only_between_close_ratings():
    ratings = [Rating(40, 1), Rating(25.1, 1), Rating(25, 1), Rating(10, 1)]
    assert place_intervals(ratings) == [(1, 1), (2, 3), (2, 3), (4, 4)]
