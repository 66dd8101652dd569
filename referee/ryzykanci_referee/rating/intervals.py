"""How sure we can be of a rate or a place, at 95%."""

import math
from collections.abc import Sequence
from random import Random

from ryzykanci_referee.rating.skill import Rating

_Z = 1.959964
_DRAWS = 2000


def rate_interval(successes: float, tries: int) -> tuple[float, float]:
    """Wilson's score interval."""
    if not tries:
        return 0.0, 1.0
    middle = (successes + _Z**2 / 2) / (tries + _Z**2)
    half = _Z * math.sqrt(successes * (tries - successes) / tries + _Z**2 / 4) / (tries + _Z**2)
    return max(0.0, middle - half), min(1.0, middle + half)


def place_intervals(ratings: Sequence[Rating]) -> list[tuple[int, int]]:
    """The best and worst likely place of each, given best first, by drawing skills from them."""
    random = Random(0)
    places: list[list[int]] = [[] for _ in ratings]
    for _ in range(_DRAWS):
        skills = [random.gauss(*rating) for rating in ratings]
        for place, index in enumerate(sorted(range(len(skills)), key=lambda i: -skills[i]), 1):
            places[index].append(place)
    tail = _DRAWS // 40
    likely = [sorted(drawn)[tail:-tail] for drawn in places]
    return [(min(drawn[0], place), max(drawn[-1], place)) for place, drawn in enumerate(likely, 1)]
