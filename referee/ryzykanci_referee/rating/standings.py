"""The table: each bot's rating and totals."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ryzykanci import GameResult
from ryzykanci_referee.rating.skill import Rating, rate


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

    def count(self, result: GameResult, seat: int) -> None:
        self.games += 1
        self.wins += result.winner == seat
        self.forfeits += result.seats[seat].forfeited
        self.points += result.seats[seat].score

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


def best_first(standings: Iterable[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: (-standing.rating.cautious, standing.name))


class Standings:
    """Totals may be counted in any order, but ratings depend on theirs."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_name = {name: Standing(name) for name in names}

    def count(self, players: Sequence[str], result: GameResult) -> None:
        for seat, name in enumerate(players):
            self._by_name[name].count(result, seat)

    def rate(self, players: Sequence[str], places: Sequence[int]) -> None:
        standings = [self._by_name[name] for name in players]
        after = rate([standing.rating for standing in standings], places)
        for standing, rating in zip(standings, after, strict=True):
            standing.rating = rating

    def table(self) -> list[Standing]:
        return best_first(self._by_name.values())
