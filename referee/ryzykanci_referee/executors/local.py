"""Playing matches side by side, each in a worker process."""

import os
import pickle
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue

from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.bots.process.process import spawn
from ryzykanci_referee.bots.process.stream import SOCKETS_VARIABLE, socket_folder
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.executors.executor import TRIES, BuildFailed, Executor
from ryzykanci_referee.match.match import Match, MatchResult

_WORKER = (sys.executable, "-P", "-m", "ryzykanci_referee.executors.worker")


class LocalExecutor(Executor):
    is_local = True

    def __init__(self, jobs: int, cache: BuildCache) -> None:
        super().__init__(jobs, cache)
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._stopping = False
        self._sockets = socket_folder()  # Ours to remove, in case a worker dies.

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
        raise HostFault(f"This machine failed {TRIES} times in one match. {cause}")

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
                worker = self._take_worker()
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
            self._idle.put(worker)
            if isinstance(message, HostFault):
                raise message
            assert isinstance(message, MatchResult)
            self._games_of_ended_matches += len(message.records)
        return message

    def _take_worker(self) -> "subprocess.Popen[bytes]":
        try:
            return self._idle.get_nowait()
        except Empty:
            worker = spawn(_WORKER, env=os.environ | {SOCKETS_VARIABLE: self._sockets})
            self._games[worker] = 0
            return worker

    def _end_worker(self, worker: "subprocess.Popen[bytes]") -> None:
        with self._lock:
            del self._games[worker]
            _close_input(worker)
        assert worker.stdout is not None
        worker.stdout.close()
        worker.wait()


def _close_input(worker: "subprocess.Popen[bytes]") -> None:
    assert worker.stdin is not None
    with suppress(OSError):
        worker.stdin.close()
