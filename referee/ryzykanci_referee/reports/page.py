"""Filling in a report's template, and placing values along an axis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ryzykanci_referee.runs.run import Run
from ryzykanci_referee.text import counted, milliseconds, printable

_MOST_TICKS = 7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        """With a little room at each end."""
        ends = sorted(values) or [0]
        room = (ends[-1] - ends[0]) / 20 or 1
        return cls(ends[0] - room, ends[-1] + room)

    def __call__(self, value: float) -> float:
        """In percent of its length."""
        return round(min(100, max(0, 100 * (value - self.low) / (self.high - self.low))), 2)

    @property
    def ticks(self) -> list[float]:
        least = (self.high - self.low) / _MOST_TICKS
        power = 10 ** math.floor(math.log10(least))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high // step) + 1)]


def render(template: str, run: Run, **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader  # Most runs write no report.

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, ms=milliseconds)
    return printable(templates.get_template(template).render(run=run, **values))
