"""Where things go in the pages' charts, in percent of a chart's width and height."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ryzykanci_referee.ladder.views import Session
from ryzykanci_referee.ladder.views.bots import Version, rating_history
from ryzykanci_referee.rating.skill import Rating

_VERSIONS, _POINTS = 8, 60
"""The most versions in a plot, and the most points in a curve."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, ratings: Iterable[Rating]) -> "Scale":
        """Wide enough for three sigmas. Sigma is capped, or a new bot would squeeze the others."""
        ends = [r.mu + side * 3 * min(r.sigma, 2) for r in ratings for side in (-1, 1)] or [25]
        return cls(min(ends) - 0.3, max(ends) + 0.3)

    def __call__(self, value: float) -> float:
        return round(min(100, max(0, 100 * (value - self.low) / (self.high - self.low))), 1)

    @property
    def ticks(self) -> list[float]:
        step = next(s for s in (0.25, 0.5, 1, 2, 5, 10, math.inf) if self.high - self.low < 6 * s)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]


@dataclass(frozen=True)
class Curve:
    version: Version
    left: float
    width: float
    line: str
    """The points of a polyline through mu."""
    band: str
    """The points of a polygon, three sigmas to either side. Its lower edge is the rating."""


@dataclass(frozen=True)
class Plot:
    scale: Scale
    curves: list[Curve]


def rating_plot(session: Session, versions: Sequence[Version], shown: Version) -> Plot:
    """The versions around the one that is shown, side by side, each from its first game on."""
    played = [version for version in versions if version.games]
    nearest = sorted(played, key=lambda version: abs(version.number - shown.number))[:_VERSIONS]
    histories = [(v, rating_history(session, v.id, _POINTS)) for v in played if v in nearest]
    scale = Scale.around(
        rating for _, points in histories for _, rating in points[len(points) // 5 :]
    )
    curves = []
    for index, (version, points) in enumerate(histories):
        left, width = 100 * index / len(histories), 100 / len(histories)
        placed = [(left + width * n / version.games, r) for n, r in [(0, Rating()), *points]]
        line, upper, lower = (
            [f"{x:.1f},{100 - scale(r.mu + side * r.sigma):.1f}" for x, r in placed]
            for side in (0, 3, -3)
        )
        curves.append(Curve(version, left, width, " ".join(line), " ".join(upper + lower[::-1])))
    return Plot(scale, curves)
