"""What the executors have in common."""

import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Self

from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.match.match import Match, MatchResult

MAX_JOBS = 4096
TRIES = 3
"""How often a match is played before the host's failure is reported."""


class BuildFailed(Failed):
    """A bot of a match does not build on this machine."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(cause)
        self.name = name


class Executor(ABC):
    """A thread for each match hands it to a worker and waits. Use it in a `with` block."""

    is_local: bool
    """Whether its matches use this machine's cores."""

    def __init__(self, max_jobs: int, cache: BuildCache) -> None:
        self._max_jobs, self._cache, self._lock = max_jobs, cache, threading.Lock()
        self._threads = ThreadPoolExecutor(max_jobs)
        self._games: dict[Any, int | None] = {}
        """The finished games of each match under way, by its worker or its task."""
        self._games_of_ended_matches = 0
        self.late_logs: list[tuple[str, Log]] = []
        """After the `with` block: what bots on this machine printed after their last match."""

    @property
    def jobs(self) -> int:
        """How many matches it can play at once. That may change."""
        return self._max_jobs

    @property
    def games_played(self) -> int:
        with self._lock:
            return self._games_of_ended_matches + sum(filter(None, self._games.values()))

    def submit(self, match: Match) -> Future[MatchResult]:
        """Build the bots that need it, and play. After TRIES failures of the host: HostFault."""
        return self._threads.submit(self._play, match)

    @abstractmethod
    def stop(self) -> None:
        """End every match now, for good. Their results hold the games that were finished."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._threads.shutdown()

    @abstractmethod
    def _play(self, match: Match) -> MatchResult: ...
