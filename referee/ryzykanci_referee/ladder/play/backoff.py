"""Exponential backoff."""

import math
import time

FIRST_SECONDS = 2.0


class Backoff:
    """A wait that doubles with each consecutive failure."""

    def __init__(self) -> None:
        self._seconds, self._until = 0.0, -math.inf

    @property
    def waiting(self) -> bool:
        return time.monotonic() < self._until

    def fail(self, max_seconds: float) -> None:
        """Failures during a wait began before it, so they do not lengthen it."""
        if not self.waiting:
            self._seconds = min(max_seconds, 2 * self._seconds or FIRST_SECONDS)
            self._until = time.monotonic() + self._seconds

    def succeed(self) -> None:
        self._seconds = 0.0
