"""Playing matches side by side, each in a worker process."""

import os
import pickle
import shutil
import subprocess
import sys
from collections import deque
from contextlib import suppress
from dataclasses import replace

from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.bots.process.process import spawn
from ryzykanci_referee.bots.process.stream import SOCKETS_VARIABLE, socket_folder
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.executors.executor import TRIES, BuildFailed, Executor
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.match.pool import MAX_PROCESSES, idle_budget

_WORKER = (sys.executable, "-P", "-m", "ryzykanci_referee.executors.worker")


class LocalExecutor(Executor):
    is_local = True

    def __init__(self, jobs: int, cache: BuildCache, host_jobs: int = 0) -> None:
        """`host_jobs` share the memory for idle bots, if this machine has other executors too."""
        super().__init__(jobs, cache)
        self._budget = idle_budget(host_jobs or jobs)
        self._idle: list[subprocess.Popen[bytes]] = []
        self._recent: dict[subprocess.Popen[bytes], deque[str]] = {}
        """The bots of each worker's latest matches. It may still have their processes."""
        self._stopping = False
        self._sockets = socket_folder()  # Ours to remove, in case a worker dies.

    def warmth(self, match: Match) -> int:
        """How many of its bots an idle worker has played lately."""
        with self._lock:
            return max((self._warmth(worker, match) for worker in self._idle), default=0)

    def stop(self) -> None:
        with self._lock:
            self._stopping = True
            for worker in self._games:
                _close_input(worker)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        for worker in list(self._games):
            self._end_worker(worker)
        shutil.rmtree(self._sockets, ignore_errors=True)

    def _play(self, match: Match) -> MatchResult:
        try:
            match = replace(match, programs=tuple(map(self._build, match.programs)))
        except Stopped:
            return MatchResult(whole=False)
        for _ in range(TRIES):
            try:
                return self._try(match)
            except HostFault as fault:
                cause = fault
        raise type(cause)(f"This machine failed {TRIES} times in one match. {cause}")

    def _build(self, program: Program) -> Program:
        try:
            return self._cache.build(program, lambda: self._stopping)
        except Failed as failure:
            raise BuildFailed(program.name, str(failure)) from None

    def _try(self, match: Match) -> MatchResult:
        worker = None
        try:
            with self._lock:
                if self._stopping:
                    return MatchResult(whole=False)
                worker = self._take_worker(match)
                assert worker.stdin is not None and worker.stdout is not None
                pickle.dump(match, worker.stdin)
                worker.stdin.flush()
            while isinstance(message := pickle.load(worker.stdout), int):
                self._games[worker] = message
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            if worker is None:
                raise HostFault(f"A worker could not start: {error}") from None
            self._end_worker(worker)
            raise HostFault(f"A worker died with status {worker.returncode}.") from None
        with self._lock:
            self._games[worker] = 0
            self._idle.append(worker)
            if isinstance(message, HostFault):
                raise message
            assert isinstance(message, MatchResult)
            self._games_of_ended_matches += len(message.records)
        return message

    def _take_worker(self, match: Match) -> "subprocess.Popen[bytes]":
        if self._idle:
            worker = max(self._idle, key=lambda worker: self._warmth(worker, match))
            self._idle.remove(worker)
        else:
            env = os.environ | {SOCKETS_VARIABLE: self._sockets}
            worker = spawn([*_WORKER, str(self._budget)], env=env)
            self._games[worker], self._recent[worker] = 0, deque(maxlen=MAX_PROCESSES)
        self._recent[worker] += (program.name for program in match.programs)
        return worker

    def _warmth(self, worker: "subprocess.Popen[bytes]", match: Match) -> int:
        return sum(program.name in self._recent[worker] for program in match.programs)

    def _end_worker(self, worker: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            del self._games[worker], self._recent[worker]
            _close_input(worker)
        assert worker.stdout is not None
        with worker.stdout, suppress(OSError, EOFError, pickle.UnpicklingError):
            if isinstance(late_logs := pickle.load(worker.stdout), dict):
                self.late_logs += [(name, log) for (name, _), log in late_logs.items()]
        worker.wait()


def _close_input(worker: "subprocess.Popen[bytes]") -> None:
    assert worker.stdin is not None
    with suppress(OSError):
        worker.stdin.close()
