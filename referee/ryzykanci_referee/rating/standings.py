"""The table: each bot's rating and totals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ryzykanci_referee.rating.skill import Rating, rate
from ryzykanci_referee.rating.systems import Rate

Key = TypeVar("Key")


@dataclass
class Standing:
    name: str
    rating: Rating = Rating()  # noqa: RUF009
    games: int = 0
    wins: int = 0
    forfeits: int = 0
    points: int = 0

    @property
    def mean_score(self) -> float:
        return self.points / self.games if self.games else 0.0

    def as_json(self, rank: int) -> dict[str, object]:
        return {
            "name": self.name,
            "rank": rank,
            "rating": self.rating.cautious,
            "mu": self.rating.mu,
            "sigma": self.rating.sigma,
            "games": self.games,
            "wins": self.wins,
            "forfeits": self.forfeits,
            "mean_score": self.mean_score,
        }


class Standings(Generic[Key]):
    """By a bot's name or a version's id. Totals may be counted in any order, but not ratings."""

    def __init__(self, by_key: dict[Key, Standing], system: Rate = rate) -> None:
        self.by_key, self._rate = by_key, system

    def count(self, key: Key, won: bool, score: int, forfeited: bool) -> None:
        standing = self.by_key[key]
        standing.games += 1
        standing.wins += won
        standing.forfeits += forfeited
        standing.points += score

    def rate(self, keys: Sequence[Key], places: Sequence[int]) -> None:
        standings = [self.by_key[key] for key in keys]
        after = self._rate([standing.rating for standing in standings], places)
        for standing, rating in zip(standings, after, strict=True):
            standing.rating = rating

    def table(self) -> list[Standing]:
        """Best first."""
        return sorted(self.by_key.values(), key=lambda s: (-s.rating.cautious, s.name))
