"""Rate limits. They count by account where possible, since a class may share one address."""

import time

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from ryzykanci_referee.ladder.errors import LimitReached

SUBMISSION_RATE, PRACTICE_RATE, REVIEW_RATE = "30 per hour", "20 per hour", "20 per hour"


class Throttle:
    """A `rate` is like "30 per hour". `what` names the things counted, and `who` is the key."""

    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def hit(self, rate: str, what: str, *who: object) -> None:
        """Count one request. If the limit is reached, raise LimitReached."""
        limit, keys = parse(rate), (what, *map(repr, who))
        if not self._limiter.hit(limit, *keys):
            seconds = self._limiter.get_window_stats(limit, *keys).reset_time - time.time()
            raise LimitReached(f"Too many {what}: the limit is {rate}.", seconds)

    def allows(self, rate: str, what: str, *who: object) -> bool:
        """Like `hit`, but it returns False instead of raising."""
        return self._limiter.hit(parse(rate), what, *map(repr, who))

    def forget(self, rate: str, what: str, *who: object) -> None:
        self._limiter.clear(parse(rate), what, *map(repr, who))
