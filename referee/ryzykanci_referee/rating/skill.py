"""One TrueSkill update for each game, by places."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations, product
from typing import NamedTuple

from ryzykanci_referee.rating.chain import update


class Rating(NamedTuple):
    mu: float = 25.0
    sigma: float = 25.0 / 3

    @property
    def cautious(self) -> float:
        """What tables are ordered by: the skill is almost surely at least this."""
        return self.mu - 3 * self.sigma

    def apart_from(self, other: "Rating") -> bool:
        """Whether the two differ by more than two standard deviations of their difference."""
        return abs(self.mu - other.mu) > 2 * math.hypot(self.sigma, other.sigma)


def rate(ratings: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    """The ratings after a game. Equal places are a draw."""
    ranks = sorted(places)
    if len(set(ranks)) == len(ranks):
        after = _in_order([ratings[places.index(rank)] for rank in ranks], ranks)
        return [after[ranks.index(place)] for place in places]

    # The library's result depends on the order of tied players, so average over their orders.
    tied: dict[int, list[Rating]] = defaultdict(list)
    for place, rating in sorted(zip(places, ratings, strict=True)):
        tied[place].append(rating)
    results: dict[tuple[int, Rating], list[Rating]] = defaultdict(list)
    for groups in product(*(dict.fromkeys(permutations(group)) for group in tied.values())):
        order = [rating for group in groups for rating in group]
        for rank, before, new in zip(ranks, order, _in_order(order, ranks), strict=True):
            results[rank, before].append(new)
    return [_mean(results[seat]) for seat in zip(places, ratings, strict=True)]


def _in_order(ratings: Sequence[Rating], ranks: Sequence[int]) -> list[Rating]:
    try:
        return [Rating(*rating) for rating in update(ratings, ranks)]
    except FloatingPointError:
        # An upset too great for floating point counts as the greatest that it can hold.
        middle = math.fsum(rating.mu for rating in ratings) / len(ratings)
        nearer = [Rating(middle + 0.8 * (mu - middle), sigma) for mu, sigma in ratings]
        return [
            Rating(before.mu + new.mu - near.mu, new.sigma)
            for before, near, new in zip(ratings, nearer, _in_order(nearer, ranks), strict=True)
        ]


def _mean(ratings: Sequence[Rating]) -> Rating:
    return Rating(*(math.fsum(values) / len(ratings) for values in zip(*ratings, strict=True)))
