"""Why a ladder refuses a request. The site gives each of these its own HTTP status."""

import math
from typing import TypeVar

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.text import counted

T = TypeVar("T")


class NotFound(BadInput):
    pass


class NotSignedIn(Failed):
    pass


class Forbidden(Failed):
    pass


class LimitReached(Failed):
    """The same request may succeed after `seconds`."""

    def __init__(self, why: str, seconds: float) -> None:
        self.seconds = max(1, math.ceil(seconds))
        minutes = counted(math.ceil(self.seconds / 60), "minute")
        wait = counted(self.seconds, "second") if self.seconds < 90 else minutes
        super().__init__(f"{why} Try again in {wait}.")


def found(row: T | None, what: str) -> T:
    if row is None:
        raise NotFound(f"There is no such {what}.")
    return row
