"""A game's review as plain data, and its stored form."""

import json
from dataclasses import dataclass
from typing import Any, Self, get_args

from ryzykanci import Move

FORMAT = 1
"""Sites keep reviews for good. If the JSON changes, raise this and go on reading the old forms."""
PLAYOUTS = 1200
"""The default effort: about so many playouts to find the best move of one decision."""
DIGITS = 4
"""Numbers are rounded to this, so that a stored review equals a new one."""

_MOVES = {kind.__name__: kind for kind in get_args(Move)}


@dataclass(frozen=True)
class Mistake:
    event: int
    """The index of the move in the replay's events."""
    seat: int
    played: Move
    better: Move
    cost: float
    """The chance to win that was lost, plus 0.01 for each point of lead that was lost."""
    error: float
    """The standard error of `cost`."""
    win_played: float
    win_better: float
    points: float
    """The lead over the other seats' mean score that was lost."""


@dataclass(frozen=True)
class Chances:
    event: int
    """They hold just after the event with this index."""
    wins: tuple[float, ...]
    """Each seat's chance to win."""


@dataclass(frozen=True)
class Chart:
    viewer: int
    """The seat whose knowledge it uses."""
    chances: tuple[Chances, ...]


@dataclass(frozen=True)
class GameReview:
    seats: tuple[int, ...]
    """Those that were judged."""
    playouts: int
    decisions: int
    """How many were judged."""
    mistakes: tuple[Mistake, ...]
    """The costliest first."""
    charts: tuple[Chart, ...] = ()

    def to_json(self) -> str:
        data = {
            "format": FORMAT,
            "seats": self.seats,
            "playouts": self.playouts,
            "decisions": self.decisions,
            "mistakes": [
                vars(m) | {"played": _move_data(m.played), "better": _move_data(m.better)}
                for m in self.mistakes
            ],
            "charts": [
                {"viewer": chart.viewer, "chances": [[c.event, *c.wins] for c in chart.chances]}
                for chart in self.charts
            ],
        }
        return json.dumps(data, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            data = json.loads(text)
            if data["format"] != FORMAT:
                raise ValueError(f"its format is {data['format']}, and this release reads {FORMAT}")
            mistakes = tuple(
                Mistake(**m | {"played": _move(m["played"]), "better": _move(m["better"])})
                for m in data["mistakes"]
            )
            charts = tuple(
                Chart(c["viewer"], tuple(Chances(at, tuple(wins)) for at, *wins in c["chances"]))
                for c in data["charts"]
            )
            return cls(tuple(data["seats"]), data["playouts"], data["decisions"], mistakes, charts)
        except KeyError as error:
            raise ValueError(f"not a review: it has no {error}") from None
        except (TypeError, ValueError) as error:
            raise ValueError(f"not a review: {error}") from None


def _move_data(move: Move) -> list[Any]:
    return [type(move).__name__, *vars(move).values()]


def _move(data: list[Any]) -> Move:
    kind, *fields = data
    if kind not in _MOVES:
        raise ValueError(f"{kind!r} is not a kind of move")
    move: Move = _MOVES[kind](*fields)
    return move
