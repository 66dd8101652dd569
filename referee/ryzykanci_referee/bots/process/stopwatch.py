"""Timing a process fairly: it is not charged for waiting for a core that other work holds.

Whatever else it does, it is charged at least its CPU time, and the time that its cores were idle.
So it gains nothing by waiting for its own threads or children, or by sleeping.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import psutil

from ryzykanci_referee import host
from ryzykanci_referee.bots.process import tree
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.tree import ThreadTime
from ryzykanci_referee.errors import Overloaded, Stopped

T = TypeVar("T")

_FIRST_POLL, _POLL, _STALL = 0.005, 0.05, 0.25
_TICK = 0.01
"""The step in which the kernel reports a core's times."""
_MAX_SLOWDOWN, _MIN_PATIENCE = 30, 10.0
"""A wait may last this many times its limit, plus these seconds."""
_MIN_SHARE, _SHARE_LASTS = 1 / 15, 5.0


def poll(inbox: SimpleQueue[T], seconds: float) -> tuple[list[T], float]:
    """The next item, if one comes in that time, and how long we waited.

    Time in which the referee itself did not run (the host slept, or Ctrl-Z) is not counted.
    """
    before = time.perf_counter()  # On Windows, monotonic() may count in steps of 16 ms.
    try:
        item = [inbox.get(timeout=seconds)]
    except Empty:
        item = []
    took = time.perf_counter() - before
    return item, took if took < seconds + _STALL else 0


def wait_forever(inbox: SimpleQueue[T], should_stop: Callable[[], bool]) -> T:
    while not should_stop():
        if item := poll(inbox, _POLL)[0]:
            return item[0]
    raise Stopped


@dataclass(frozen=True)
class _Reading:
    cpu: float = 0
    threads: dict[int, ThreadTime] = field(default_factory=dict)

    def queued_since(self, before: "_Reading") -> float:
        ran = queued = 0.0
        for thread, now in self.threads.items():
            then = before.threads.get(thread, ThreadTime())
            ran += now.ran - then.ran
            queued += now.queued - then.queued
        # An ended thread's waiting is not recorded, so allow the most that its work could need.
        return queued + _MAX_SLOWDOWN * max(0, self.cpu - before.cpu - ran)


class Stopwatch:
    """Times every wait for one process, from its start.

    A reading takes longer than a quick bot's answer, so waits are charged in full until they add
    up to `resolution` seconds.
    """

    def __init__(self, process: Process, resolution: float = 0) -> None:
        self._process, self._resolution = process, resolution
        self._last = _Reading()
        self._unread = 0.0
        """The length of the waits since that reading."""
        self._cores_before: list[Any] = []
        self._began = 0.0
        self._share, self._share_at = 1.0, -math.inf

    def wait(
        self, inbox: SimpleQueue[T], limit: float, should_stop: Callable[[], bool]
    ) -> tuple[T, float]:
        """The next item and the seconds charged. Raises TimeoutError, Overloaded or Stopped."""
        spent, due, reading = 0.0, limit, 0.0
        patience, judged = _MAX_SLOWDOWN * limit + _MIN_PATIENCE, False
        self._cores_before, self._began = [], time.monotonic()
        while not should_stop():
            item, took = poll(inbox, max(_FIRST_POLL, min(_POLL, due - spent) if spent else 0))
            spent += took
            if item:
                return item[0], self._settle(spent)
            # There is still no answer, so the process needed the time of the last reading too.
            spent, reading = spent + reading, 0
            self._cores_before = self._cores_before or self._core_times()
            if spent >= due:
                reading, pause = self._check_limit(spent, limit)
                due = spent + reading + pause
            if spent > patience:
                if judged:
                    raise TimeoutError
                self._require_fair_share()
                patience, judged = spent + limit / _MIN_SHARE, True
        raise Stopped

    def await_exit(self, limit: float, should_stop: Callable[[], bool]) -> None:
        """Raises TimeoutError, Overloaded or Stopped."""
        self.wait(self._process.exits, limit, should_stop)

    def _check_limit(self, spent: float, limit: float) -> tuple[float, float]:
        """How long this reading took, and the time until the next. Raises TimeoutError."""
        before, cpu_before = time.perf_counter(), time.thread_time()
        # A thread's wait is recorded only when it ends, so one may be missing.
        runnable, now = tree.is_runnable(self._process.pids()), self._read()
        took = time.perf_counter() - before
        # If it took longer than its work can explain, the referee was suspended.
        counted = min(took, _MAX_SLOWDOWN * (time.thread_time() - cpu_before))
        left = limit - self._charge(spent, now, runnable)
        if left <= 0:
            raise TimeoutError
        if runnable:  # It may have only just woken, so look again as if no wait were missing.
            left = max(limit - self._charge(spent, now), min(left, _POLL))
        # Not all of a slow reading may count, so they must not follow one another.
        return counted, max(left, min(took, limit))

    def _settle(self, spent: float) -> float:
        if self._unread + spent < self._resolution:
            self._unread += spent
            return spent
        charged = self._charge(spent, now := self._read())
        self._last, self._unread = now, 0
        return charged

    def _read(self) -> _Reading:
        pids = self._process.pids() if tree.HAS_PROC else []  # Elsewhere that is slow, and no use.
        threads = tree.thread_times(pids)
        return _Reading(self._process.cpu_seconds(pids), threads)

    def _charge(self, spent: float, now: _Reading, runnable: bool = False) -> float:
        if not now.threads:  # It has exited, or this system does not say.
            return spent
        wall = self._unread + spent
        cpu = max(0, now.cpu - self._last.cpu) / (len(self._process.cores) or 1)
        idle, steal = self._idle_and_steal()
        # The cores may have been idle while we were suspended, and `spent` leaves that time out.
        idle = max(0, idle - (time.monotonic() - self._began - spent))
        queued = math.inf if runnable else now.queued_since(self._last) + steal
        lost = min(queued, wall - cpu - idle)
        if lost > _TICK and self._process.may_hide_cpu:
            lost = min(lost, wall * (1 - self._core_share()))
        return min(spent, wall - max(0, lost))

    def _idle_and_steal(self) -> tuple[float, float]:
        """Since this wait's first poll. Steal is time that other virtual machines took."""
        if not self._cores_before:
            return 0, 0
        pairs = list(zip(self._core_times(), self._cores_before, strict=False))
        idle = min(now.idle + now.iowait - then.idle - then.iowait for now, then in pairs)
        steal = max(now.steal - then.steal for now, then in pairs)
        return 0 if _is_throttled() else max(0, idle - _TICK), steal

    def _core_times(self) -> list[Any]:
        times = psutil.cpu_times(percpu=True)
        return [times[core] for core in sorted(self._process.cores) if core < len(times)] or times

    def _core_share(self) -> float:
        """Measured while the process is paused, so that it cannot affect the result."""
        if time.monotonic() > self._share_at + _SHARE_LASTS:
            with self._process.paused():
                self._share = host.core_share(self._process.cores)
            self._share_at = time.monotonic()
        return self._share

    def _require_fair_share(self) -> None:
        """A bot can slow itself down, so only our own measurement can blame the host."""
        if (share := self._core_share()) < _MIN_SHARE:
            raise Overloaded(
                f"This machine is too loaded to time a bot: a program gets {share:.0%} of a core."
            )


@cache
def _is_throttled() -> bool:
    """Under a CPU quota, a bot may have to wait although its core is idle."""
    return bool(host.cpu_quotas())
