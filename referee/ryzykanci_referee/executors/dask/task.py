"""What runs on a Dask worker. It shares no disk with the referee, and knows of no database."""

import logging
import os
import shutil
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from typing import Any

from distributed import get_worker

from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.inventory import added_packages
from ryzykanci_referee.bots.sandbox.probe import attempt, require_sandbox
from ryzykanci_referee.errors import HostFault, Stopped, UserFacingError
from ryzykanci_referee.executors.dask.builds import built
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.match.match import Match, MatchResult

PROGRESS = "ryzykanci"
"""The topic of events that hold a task's key and its finished games."""
_RELEASE = version("ryzykanci")
_TELL_EVERY = 1.0
_idle: list[LocalExecutor] = []
_idle_lock = threading.Lock()
_stops: dict[str, threading.Event] = {}
_require_sandbox_once = cache(require_sandbox)


@dataclass(frozen=True)
class Installation:
    """What a worker must have in common with the referee, or a bot could be blamed for the lack."""

    release: str
    packages: frozenset[str]
    """Added for sandboxed bots."""
    pins: dict[str, list[str] | None] = field(default_factory=dict)
    """Each bot's own Python packages, by its digest. The worker downloads them."""

    @classmethod
    def here(cls, pins: dict[str, list[str] | None] | None = None) -> "Installation":
        return cls(_RELEASE, frozenset(added_packages()), pins or {})


@dataclass(frozen=True)
class MissingBots:
    """The worker did not play, because it lacks the sources of these bots."""

    worker: str
    digests: list[str]


@dataclass(frozen=True)
class WorkerFailure:
    worker: str
    error: UserFacingError


def play(match: Match, wanted: Installation) -> MatchResult | MissingBots | WorkerFailure:
    worker: Any = get_worker()
    key = worker.get_current_task()
    stop = _stops[key] = threading.Event()

    def should_stop() -> bool:
        # Dask cannot end a task's thread. It only marks one that nobody waits for any more.
        task = worker.state.tasks.get(key)
        abandoned = task is None or task.state == "cancelled"
        return stop.is_set() or abandoned or worker.status.name in ("closing", "closed")

    def tell(games: int) -> None:
        worker.log_event(PROGRESS, [key, games])

    try:
        _require_installation(match, wanted)
        if missing := {p.digest for p in match.programs if p.digest and not can_build(p)}:
            return MissingBots(worker.address, sorted(missing))
        tell(0)
        programs = tuple(built(program, wanted.pins, should_stop) for program in match.programs)
        return _play_here(replace(match, programs=programs), should_stop, tell)
    except Stopped:
        return MatchResult(whole=False)
    except OSError as error:
        return WorkerFailure(worker.address, HostFault(str(error)))
    except UserFacingError as error:
        return WorkerFailure(worker.address, error)
    finally:
        del _stops[key]


def _require_installation(match: Match, wanted: Installation) -> None:
    own = Installation.here()
    if own.release != wanted.release:
        raise HostFault(f"The worker has ryzykanci {own.release}. Install {wanted.release}.")
    for program in match.programs:
        if program.sandbox:
            _require_sandbox_once(program.sandbox)
            if lacking := wanted.packages - own.packages:
                raise HostFault(f"Run `ryzykanci prepare --package {min(lacking)}` on the worker.")
        name = program.run[0]
        if not (os.path.dirname(name) or "PATH" in program.variables or program.runs_python):
            _require_program(name, program.sandbox)


@cache
def _require_program(name: str, sandbox: Sandbox | None) -> None:
    if sandbox:
        found = attempt(sandbox, ["sh", "-c", 'command -v "$0"', name])[0].status == 0
    else:
        found = shutil.which(name) is not None
    if not found:
        raise HostFault(f"The worker has no `{name}`. Install it there.")


def _play_here(
    match: Match, should_stop: Callable[[], bool], tell: Callable[[int], None]
) -> MatchResult:
    """In a process of its own, so that threads do not share one interpreter's lock."""
    executor = _take_executor(match)
    games_before, told_at = executor.games_played, time.monotonic()
    future = executor.submit(match)
    while not wait([future], 0.1).done:
        if should_stop():
            with executor:
                executor.stop()
                return future.result()
        if time.monotonic() > told_at + _TELL_EVERY:
            told_at = time.monotonic()
            tell(executor.games_played - games_before)
    _idle.append(executor)
    return future.result()


def _take_executor(match: Match) -> LocalExecutor:
    with _idle_lock:
        if not _idle:
            return LocalExecutor(1, UserCache(), host_jobs=usable_cores())
        _idle.remove(executor := max(_idle, key=lambda executor: executor.warmth(match)))
        return executor


def can_build(program: Program) -> bool:
    return UserCache().can_build(program)


def receive(digest: str, archive: bytes) -> None:
    UserCache().add_sources(digest, archive)
    logging.getLogger("distributed.worker").info("Received the bot %s", digest)


def stop(keys: Collection[str]) -> None:
    for key in keys:
        if event := _stops.get(key):
            event.set()
