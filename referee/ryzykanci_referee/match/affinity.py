"""Keeping a leg on one core while its bots are quick.

A message passes through a dozen threads of two processes, and only one of them has work at a time.
Waking each on another core, with cold caches, then costs more than the decisions do. A bot that
stops to think gets its cores back within a moment.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import psutil

from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.sandbox.claims import claim_cores
from ryzykanci_referee.match.seat import Seat

_LOOK_EVERY = 0.1
_QUICK = 50
"""Decisions from one look to the next."""


@contextmanager
def on_one_core(seats: Sequence[Seat], decisions: Callable[[], int]) -> Iterator[None]:
    """`decisions` counts those made so far."""
    if sys.platform != "linux" or os.sched_getscheduler(0) != os.SCHED_OTHER:
        yield
        return
    with ExitStack() as stack:
        # A sandbox's cores are one of its limits, so there it is the referee that moves.
        sandboxes = (process.cores for process in _processes(seats) if process.cores)
        home = next(sandboxes, None) or stack.enter_context(claim_cores(1))
        over = threading.Event()
        watcher = threading.Thread(target=_watch, args=[seats, decisions, home, over], daemon=True)
        watcher.start()
        stack.callback(watcher.join)
        stack.callback(over.set)
        yield


def _watch(
    seats: Sequence[Seat], decisions: Callable[[], int], home: set[int], over: threading.Event
) -> None:
    everywhere, huddled, before = os.sched_getaffinity(0), False, 0
    while huddled or not over.is_set():
        quick = not over.wait(_LOOK_EVERY) and decisions() - before >= _QUICK
        before = decisions()
        if quick != huddled:
            huddled = quick
            # A batch thread does not push aside the one that woke it, which is about to sleep.
            cores, policy = (home, os.SCHED_BATCH) if quick else (everywhere, os.SCHED_OTHER)
            _move(os.getpid(), cores, policy)
            for process in _processes(seats):
                for member in process.family():
                    _move(member.pid, None if process.cores else cores, policy)


def _processes(seats: Sequence[Seat]) -> list[Process]:
    return [process for seat in seats if (process := seat.process)]


def _move(pid: int, cores: set[int] | None, policy: int) -> None:
    with suppress(psutil.Error):
        for thread in psutil.Process(pid).threads():
            with suppress(OSError):
                if cores:
                    os.sched_setaffinity(thread.id, cores)
                os.sched_setscheduler(thread.id, policy, os.sched_param(0))
