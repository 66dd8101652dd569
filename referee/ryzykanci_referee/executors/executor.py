"""Where matches are played: on this machine, or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import Future
from importlib.util import find_spec
from typing import Protocol, Self

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.match.match import Match, MatchResult

MAX_JOBS = 4096


class Executor(Protocol):
    @property
    def jobs(self) -> int:
        """How many matches it can play at once. That may change."""

    @property
    def games_played(self) -> int:
        """With those of the matches under way."""

    def submit(self, match: Match) -> Future[MatchResult]:
        """A match that the host fails is played again. The third failure is a HostFault."""

    def stop(self) -> None:
        """End every match now. Their results hold the games that were finished."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...


def open_executor(jobs: int, scheduler: str | None, tell: Callable[[str], None]) -> Executor:
    """With a scheduler, its workers decide the jobs, and programs must carry their `sources`."""
    if scheduler is None:
        return LocalExecutor(jobs)
    require_dask()
    from ryzykanci_referee.executors.dask.executor import DaskExecutor

    return DaskExecutor(scheduler, tell)


def count_jobs(jobs: int, scheduler: str | None) -> int:
    """How many matches can be played at once just now."""
    with open_executor(jobs, scheduler, lambda news: None) as executor:
        return executor.jobs


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise BadInput("Dask is not installed. Install ryzykanci with the extra [dask].")
