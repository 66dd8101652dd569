"""Sending matches to Dask workers, until each has a result. A lost task is sent again."""

import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from distributed import KilledWorker

from ryzykanci_referee.bots.build.cache import BuildCache, CannotStore
from ryzykanci_referee.errors import Failed, HostFault
from ryzykanci_referee.executors.dask import task
from ryzykanci_referee.executors.dask.client import LOST, SchedulerClient
from ryzykanci_referee.executors.dask.task import Installation, MissingBots, WorkerFailure
from ryzykanci_referee.executors.executor import MAX_JOBS, TRIES, Executor
from ryzykanci_referee.match.match import Match, MatchResult

_Outcome = MatchResult | MissingBots | WorkerFailure | None
"""None if the task was lost on the way."""
_TICK, _STOP_SECONDS, _AVOID_SECONDS = 0.25, 10, 300


class DaskExecutor(Executor):
    is_local = False

    def __init__(self, address: str, cache: BuildCache, tell: Callable[[str], None]) -> None:
        super().__init__(MAX_JOBS, cache)
        self._tell = tell
        self._avoided: dict[str, float] = {}
        """Until when. A broken worker is always free, and would otherwise get every match."""
        self._sending: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._stopped_at: float | None = None
        self._scheduler = SchedulerClient(address, tell, self._count_games)

    @property
    def jobs(self) -> int:
        threads = self._scheduler.threads
        return max(1, min(MAX_JOBS, sum(threads.get(name, 0) for name in self._working())))

    def stop(self) -> None:
        with self._lock:
            if self._stopped_at is not None:
                return
            self._stopped_at, keys = time.monotonic(), list(self._games)
        if keys and (client := self._scheduler.client):
            with suppress(*LOST):
                client.run(task.stop, keys, on_error="ignore", callback_timeout=_STOP_SECONDS)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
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
                if not isinstance(outcome.error, Failed):  # One bot's build failed, not the worker.
                    self._avoid(outcome)
                if len(failed) == TRIES:
                    error = outcome.error
                    raise type(error)(f"Workers failed {TRIES} times in one match. {error}")
        return MatchResult(whole=False)

    def _try(self, match: Match, workers: list[str] | None) -> _Outcome:
        key, client = f"match-{secrets.token_hex(16)}", self._scheduler.client
        pins = {p.digest: self._cache.pins(p.digest) for p in match.programs if p.digest}
        with self._lock:
            self._games[key] = None  # Until a worker has begun it.
        try:
            if client is None:
                raise ConnectionError
            wanted = Installation.here(pins)
            future = client.submit(task.play, match, wanted, key=key, workers=workers)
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
                here = self._scheduler.threads.keys()
                lost = self._scheduler.client is not client or (
                    workers and here.isdisjoint(workers)
                )
                if lost or self._gives_up_on(future.key):
                    return None
            if future.status != "error":
                # Its worker may die before it hands the result over. Then it is played again.
                outcome: _Outcome = future.result(timeout=120)
                return outcome
            error = future.exception()
            if isinstance(error, KilledWorker):
                return WorkerFailure("", HostFault("Every worker that took the match died."))
            advice = "The scheduler and every worker need this release of ryzykanci[dask]."
            return WorkerFailure(
                "", HostFault(f"Dask could not run the match: {error!r}. {advice}")
            )
        finally:
            future.release()

    def _gives_up_on(self, key: str) -> bool:
        if self._stopped_at is None:
            return False
        return self._games[key] is None or time.monotonic() > self._stopped_at + _STOP_SECONDS

    def _send_bots(self, match: Match, missing: MissingBots) -> WorkerFailure | None:
        worker, client = missing.worker, self._scheduler.client
        for program in match.programs:
            if client is None or not program.digest or program.digest not in missing.digests:
                continue
            with self._sending[worker]:  # Another match may be sending the same.
                try:
                    if not client.run(task.can_build, program, workers=[worker])[worker]:
                        archive = self._cache.archive(program.digest)
                        client.run(task.receive, program.digest, archive, workers=[worker])
                except (*LOST, KeyError):
                    return None
                except CannotStore as fault:
                    return WorkerFailure(worker, fault)
        return None

    def _avoid(self, failure: WorkerFailure) -> None:
        if failure.worker:
            if failure.worker not in self._avoided:
                first_line = str(failure.error).partition("\n")[0]
                self._tell(f"The worker {failure.worker} failed. {first_line}")
            self._avoided[failure.worker] = time.monotonic() + _AVOID_SECONDS

    def _working(self) -> list[str]:
        now = time.monotonic()
        return [name for name in self._scheduler.threads if self._avoided.get(name, 0) < now]

    def _allowed(self, failed: list[str]) -> list[str] | None:
        """None stands for all, and leaves the scheduler free to queue the task."""
        working = [name for name in self._working() if name not in failed]
        return working if 0 < len(working) < len(self._scheduler.threads) else None

    def _count_games(self, key: str, games: int) -> None:
        with self._lock:
            if key in self._games:
                self._games[key] = games
