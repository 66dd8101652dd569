"""Rate limits. They go by account wherever there is one, since a class shares an address."""

import math
import time

from fastapi import HTTPException
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from ryzykanci_referee.text import counted


def too_many(why: str, seconds: float) -> HTTPException:
    seconds = max(1, math.ceil(seconds))
    wait = (
        counted(seconds, "second") if seconds < 90 else counted(math.ceil(seconds / 60), "minute")
    )
    return HTTPException(429, f"{why} Try again in {wait}.", {"Retry-After": str(seconds)})


class Throttle:
    """A `rate` is like "30 per hour". `what` is what is counted, in the plural, and `who` whose."""

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def hit(self, rate: str, what: str, *who: object) -> None:
        """Count one, or refuse with 429 and say when to try again."""
        limit, keys = parse(rate), (what, *map(repr, who))
        if not self._limiter.hit(limit, *keys):
            seconds = self._limiter.get_window_stats(limit, *keys).reset_time - time.time()
            raise too_many(f"Too many {what}: the limit is {rate}.", seconds)

    def allows(self, rate: str, what: str, *who: object) -> bool:
        """The same, but it only tells."""
        return self._limiter.hit(parse(rate), what, *map(repr, who))

    def forget(self, rate: str, what: str, *who: object) -> None:
        self._limiter.clear(parse(rate), what, *map(repr, who))
