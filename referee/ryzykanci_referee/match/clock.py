"""The time that a bot has."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import TypeVar

from ryzykanci_referee.bots.process.cpu_wait import CpuWait
from ryzykanci_referee.errors import Stopped

T = TypeVar("T")

NO_LIMIT_MS = 2**31 - 1
_POLL_SECONDS = 0.05
_STALL_SECONDS = 0.25


@dataclass(frozen=True)
class Clock:
    move_ms: int = 100
    reserve_ms: int = 2000
    start_seconds: float = 30
    """The limit for the first start in a leg. All restarts together get the same amount."""


class Reserve:
    """A bot's extra time. Slow decisions use it up, and unused move time refills it."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.ms: float = clock.reserve_ms

    @property
    def is_low(self) -> bool:
        return self.ms < self._clock.reserve_ms / 2

    def limit_ms(self, items: int) -> int:
        """For a message with that many decisions and finished games."""
        return min(NO_LIMIT_MS, int(items * self._clock.move_ms + self.ms))

    def charge(self, seconds: float) -> None:
        self.ms = max(0, self.ms - 1000 * seconds)

    def settle(self, items: int, seconds: float) -> None:
        left = self.ms + items * self._clock.move_ms - 1000 * seconds
        self.ms = max(0, min(self._clock.reserve_ms, left))


def wait_for(
    inbox: SimpleQueue[T],
    seconds: float,
    should_stop: Callable[[], bool],
    cpu_wait: CpuWait | None = None,
) -> tuple[T, float]:
    """The next item and the time that it took. Raises TimeoutError or Stopped.

    Time in which the referee itself did not run (the host slept, or Ctrl-Z) is not counted, nor is
    time lost to `cpu_wait`.
    """
    spent = lost = 0.0
    while not should_stop():
        step = max(0.0, min(_POLL_SECONDS, seconds + lost - spent))
        before = time.monotonic()
        try:
            item = [inbox.get(timeout=step)]
        except Empty:
            item = []
        took = time.monotonic() - before
        spent += took if took < step + _STALL_SECONDS else 0
        if cpu_wait and (item or spent >= seconds + lost):
            lost = cpu_wait.lost(spent)
        if item:
            return item[0], spent - lost
        if spent >= seconds + lost:
            raise TimeoutError
        if cpu_wait:
            cpu_wait.notice(spent)
    raise Stopped
