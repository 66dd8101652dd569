"""Sending matches to Dask workers, until each has a result. Dask's memory is never the record."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from distributed import KilledWorker

from ryzykanci_referee.bots.build import cache as build_cache
from ryzykanci_referee.errors import Failed, HostFault
from ryzykanci_referee.executors.dask import task
from ryzykanci_referee.executors.dask.client import LOST, SchedulerClient
from ryzykanci_referee.executors.dask.task import MissingBots, WorkerFailure
from ryzykanci_referee.executors.executor import MAX_JOBS
from ryzykanci_referee.executors.local import TRIES
from ryzykanci_referee.match.match import Match, MatchResult

_Outcome = MatchResult | MissingBots | WorkerFailure | None
"""None if the task was lost on the way."""
_TICK, _STOP_SECONDS, _SHUN_SECONDS = 0.25, 10, 300


class DaskExecutor:
    """A Executor."""

    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._lock = threading.Lock()
        self._games: dict[str, int | None] = {}
        """By task: its finished games, or None until a worker has begun it."""
        self._games_of_ended_matches = 0
        self._shunned: dict[str, float] = {}
        """Until when. A broken worker is always free, and would otherwise get every match."""
        self._sending: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._stopped_at: float | None = None
        self._scheduler = SchedulerClient(address, tell, self._count_games)
        self._threads = ThreadPoolExecutor(MAX_JOBS)

    @property
    def jobs(self) -> int:
        threads = self._scheduler.threads
        return max(1, min(MAX_JOBS, sum(threads.get(name, 0) for name in self._trusted())))

    @property
    def games_played(self) -> int:
        with self._lock:
            return self._games_of_ended_matches + sum(filter(None, self._games.values()))

    def submit(self, match: Match) -> Future[MatchResult]:
        return self._threads.submit(self._play, match)

    def stop(self) -> None:
        with self._lock:
            if self._stopped_at is not None:
                return
            self._stopped_at, keys = time.monotonic(), list(self._games)
        if keys and (client := self._scheduler.client):
            with suppress(*LOST):
                client.run(task.stop, keys, on_error="ignore", callback_timeout=_STOP_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._threads.shutdown()
        self._scheduler.close()

    def _play(self, match: Match) -> MatchResult:
        """A worker or a scheduler that goes away is no failure: the match only waits."""
        failed: list[str] = []
        while self._stopped_at is None:
            outcome = self._try(match, self._allowed(failed))
            if isinstance(outcome, MissingBots):
                outcome = self._send_bots(match, outcome)
            if isinstance(outcome, MatchResult) and (outcome.whole or self._stopped_at):
                with self._lock:
                    self._games_of_ended_matches += len(outcome.records)
                return outcome
            if isinstance(outcome, WorkerFailure):
                failed.append(outcome.worker)
                if not isinstance(outcome.error, Failed):  # That would be one bot's build alone.
                    self._shun(outcome)
                if len(failed) == TRIES:
                    error = outcome.error
                    raise type(error)(f"Workers failed {TRIES} times in one match. {error}")
        return MatchResult(whole=False)

    def _try(self, match: Match, workers: list[str] | None) -> _Outcome:
        key, client = f"match-{secrets.token_hex(16)}", self._scheduler.client
        programs = tuple(replace(program, sources=None) for program in match.programs)
        with self._lock:
            self._games[key] = None
        try:
            if client is None:
                raise ConnectionError
            future = client.submit(
                task.play,
                replace(match, programs=programs),
                task.Installation.here(),
                key=key,
                workers=workers,
            )
            return self._await(client, future, workers)
        except LOST:
            time.sleep(_TICK)
            return None
        finally:
            with self._lock:
                del self._games[key]

    def _await(self, client: Any, future: Any, workers: list[str] | None) -> _Outcome:
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        try:
            while not (done.wait(_TICK) or future.done()):
                all_left = workers is not None and self._scheduler.threads.keys().isdisjoint(
                    workers
                )
                if (
                    all_left
                    or self._scheduler.client is not client
                    or self._gives_up_on(future.key)
                ):
                    return None
            if future.status != "error":
                # Its worker may die before it hands the result over. Then it is played again.
                outcome: _Outcome = future.result(timeout=120)
                return outcome
            error = future.exception()
            if isinstance(error, KilledWorker):
                return WorkerFailure("", HostFault("Each worker that took it died."))
            advice = "The scheduler and every worker need this release of ryzykanci[dask]."
            return WorkerFailure("", HostFault(f"Dask could not run it: {error!r}. {advice}"))
        finally:
            future.release()

    def _gives_up_on(self, key: str) -> bool:
        if self._stopped_at is None:
            return False
        return self._games[key] is None or time.monotonic() > self._stopped_at + _STOP_SECONDS

    def _send_bots(self, match: Match, wanted: MissingBots) -> WorkerFailure | None:
        worker, client = wanted.worker, self._scheduler.client
        for program in match.programs:
            if client is None or program.digest not in wanted.digests or not program.sources:
                continue
            with self._sending[worker]:  # Another match may be sending the same.
                try:
                    bare = replace(program, sources=None)
                    if not client.run(build_cache.can_build, bare, workers=[worker])[worker]:
                        archive = program.sources()
                        client.run(task.receive, program.digest, archive, workers=[worker])
                except (*LOST, KeyError):
                    return None
                except build_cache.NotKept as fault:
                    return WorkerFailure(worker, fault)
        return None

    def _shun(self, trouble: WorkerFailure) -> None:
        if trouble.worker:
            if trouble.worker not in self._shunned:
                first_line = str(trouble.error).partition("\n")[0]
                self._tell(f"The worker {trouble.worker} failed. {first_line}")
            self._shunned[trouble.worker] = time.monotonic() + _SHUN_SECONDS

    def _trusted(self) -> list[str]:
        now = time.monotonic()
        return [name for name in self._scheduler.threads if self._shunned.get(name, 0) < now]

    def _allowed(self, failed: list[str]) -> list[str] | None:
        """None stands for all, and leaves the scheduler free to queue the task."""
        trusted = [name for name in self._trusted() if name not in failed]
        return trusted if 0 < len(trusted) < len(self._scheduler.threads) else None

    def _count_games(self, key: str, games: int) -> None:
        with self._lock:
            if key in self._games:
                self._games[key] = games
