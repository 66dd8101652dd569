"""The rating systems that a ladder can choose from."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ryzykanci_referee.rating import skill
from ryzykanci_referee.rating.skill import Rating

Rate = Callable[[Sequence[Rating], Sequence[int]], list[Rating]]


@cache
def _openskill_model() -> Any:
    from openskill.models import BradleyTerryFull

    return BradleyTerryFull(tau=0)


def openskill(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """Weng and Lin's Bradley-Terry model over all pairs of a game."""
    model = _openskill_model()
    after = model.rate([[model.rating(*rating)] for rating in ratings], ranks=list(places))
    return [Rating(rating.mu, rating.sigma) for [rating] in after]


SYSTEMS: dict[str, Rate] = {"trueskill": skill.rate, "openskill": openskill}
