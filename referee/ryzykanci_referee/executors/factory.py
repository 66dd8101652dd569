"""Choosing the executor that --jobs and --scheduler ask for."""

from collections.abc import Callable
from importlib.util import find_spec

from ryzykanci.extras import how_to_install
from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.executors.local import LocalExecutor


def open_executor(
    jobs: int, scheduler: str | None, cache: BuildCache, report: Callable[[str], None]
) -> Executor:
    """With a scheduler, its workers decide the jobs. `cache` has the sources of unbuilt bots."""
    if scheduler is None:
        return LocalExecutor(jobs, cache)
    require_dask()
    from ryzykanci_referee.executors.dask.executor import DaskExecutor

    return DaskExecutor(scheduler, cache, report)


def require_dask() -> None:
    if find_spec("distributed") is None:
        raise BadInput(f"Dask is not installed. {how_to_install('dask')}")
