"""The time that a bot has. `bots/process/stopwatch.py` measures the time that it uses."""

from dataclasses import dataclass

NO_LIMIT_MS = 2**31 - 1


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

    def limit_ms(self, items: int) -> int:
        """For a message with that many decisions and finished games."""
        return min(NO_LIMIT_MS, int(items * self._clock.move_ms + self.ms))

    def charge(self, seconds: float) -> None:
        self.ms = max(0, self.ms - 1000 * seconds)

    def settle(self, items: int, seconds: float) -> None:
        left = self.ms + items * self._clock.move_ms - 1000 * seconds
        self.ms = max(0, min(self._clock.reserve_ms, left))
