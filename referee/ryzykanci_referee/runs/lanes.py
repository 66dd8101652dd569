"""The order in which a tournament's matches are played. It never affects their results.

A lane is one job's series of matches. It stays with a group, and prefers the bots that it has
played lately, because its worker still has their processes.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ryzykanci_referee.match.pool import MAX_PROCESSES
from ryzykanci_referee.match.schedule import Fixture

T = TypeVar("T")


@dataclass(eq=False)
class Lane:
    group: int | None = None
    recent: list[int] = field(default_factory=list)
    """Bots, the latest last."""


class Backlog(Generic[T]):
    """The matches not yet begun. Each fixture comes with the caller's own data."""

    def __init__(self, cycles: Iterator[list[tuple[Fixture, T]]]) -> None:
        self._cycles = cycles
        self._groups: dict[int, list[tuple[Fixture, T]]] = {}
        self._lanes: set[Lane] = set()

    def take(self, lane: Lane) -> T | None:
        if not self._groups:
            for pending in next(self._cycles, []):
                self._groups.setdefault(pending[0].group, []).append(pending)
        if not self._groups:
            return None
        self._lanes.add(lane)
        if lane.group is None or lane.group not in self._groups:
            taken = Counter(other.group for other in self._lanes)
            lane.group = min(self._groups, key=lambda group: (taken[group], group))
        waiting, recent = self._groups[lane.group], set(lane.recent)
        best = max(range(len(waiting)), key=lambda i: len(recent & set(waiting[i][0].table)))
        (table, _, _), data = waiting.pop(best)
        if not waiting:
            del self._groups[lane.group]
        earlier = [bot for bot in lane.recent if bot not in table]
        lane.recent = [*earlier, *table][-(MAX_PROCESSES // len(table)) :]
        return data
