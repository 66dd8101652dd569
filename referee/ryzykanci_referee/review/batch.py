"""Reviewing many files, side by side."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeAlias

from ryzykanci_referee.errors import BadInput, Failed, HostFault, Stopped
from ryzykanci_referee.review.files import review_file
from ryzykanci_referee.review.summary import ReviewedFile

Outcome: TypeAlias = ReviewedFile | BadInput | Failed | None
"""An error says why a file cannot be reviewed. None is for a game without the wanted bots."""

_POLL_SECONDS = 0.1


def review_files(
    files: Sequence[Path],
    bots: Sequence[str],
    playouts: int,
    jobs: int,
    should_stop: Callable[[], bool],
) -> Iterator[tuple[Path, Outcome]]:
    """In the order of `files`. After `should_stop`, only those that were finished."""
    if min(jobs, len(files)) > 1:
        yield from _in_workers(files, bots, playouts, min(jobs, len(files)), should_stop)
        return
    with suppress(Stopped):
        for file in files:
            if not should_stop():
                yield file, _outcome(file, bots, playouts, should_stop)


def _outcome(
    file: Path, bots: Sequence[str], playouts: int, should_stop: Callable[[], bool] = lambda: False
) -> Outcome:
    try:
        return review_file(file, bots, playouts, should_stop)
    except (BadInput, Failed) as error:
        return error


def _in_workers(
    files: Sequence[Path],
    bots: Sequence[str],
    playouts: int,
    jobs: int,
    should_stop: Callable[[], bool],
) -> Iterator[tuple[Path, Outcome]]:
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    # The pipe closes first, so that the pool does not wait for the games under way.
    with reader, ProcessPoolExecutor(jobs, context, _start_worker, (reader,)) as pool, writer:
        try:
            with _ctrl_c_blocked():
                futures = [pool.submit(_outcome, file, bots, playouts) for file in files]
            for file, future in zip(files, futures, strict=True):
                while not (future.done() or should_stop()):
                    wait([future], _POLL_SECONDS)
                if future.done() and not (should_stop() and future.exception()):
                    yield file, future.result()
        except BrokenProcessPool:
            if not should_stop():
                raise HostFault("A worker process died. Try again with fewer --jobs.") from None


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """A new process inherits this, so Ctrl-C cannot interrupt its imports with a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: Connection) -> None:
    """A worker exits when its parent closes the pipe or dies, and leaves Ctrl-C to the parent."""

    def exit_when_closed() -> None:
        with suppress(EOFError, OSError):
            parent.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_closed, daemon=True).start()
