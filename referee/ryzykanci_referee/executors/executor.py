"""What every executor offers."""

from concurrent.futures import Future
from typing import Protocol, Self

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


class Executor(Protocol):
    is_local: bool
    """Whether its matches use this machine's cores."""

    @property
    def jobs(self) -> int:
        """How many matches it can play at once. That may change."""

    @property
    def games_played(self) -> int:
        """Including those of the matches under way."""

    def submit(self, match: Match) -> Future[MatchResult]:
        """Build the bots that need it, and play. After TRIES failures of the host: HostFault."""

    def stop(self) -> None:
        """End every match now, for good. Their results hold the games that were finished."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...
