"""Why a ladder refuses a request. The site gives each of these its own HTTP status."""

import math
from collections.abc import Mapping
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


class WrongFields(BadInput):
    """A form shows each message beside its field."""

    def __init__(self, fields: Mapping[str, str]) -> None:
        self.fields = dict(fields)
        super().__init__(" ".join(["Nothing was saved.", *fields.values()]))


class Stale(Failed):
    """The request rests on something that has changed since the admin saw it."""


class Overwrites(WrongFields):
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


def refuse_overwriting(
    values: Mapping[str, object], seen: Mapping[str, object], current: Mapping[str, object]
) -> None:
    """`seen` has what the admin was shown before choosing `values`. Other fields may change."""
    if changed := {
        key: f"Someone has changed {key} since you opened this page. Reload to see it."
        for key, value in values.items()
        if key in seen and key in current and current[key] not in (seen[key], value)
    }:
        raise Overwrites(changed)
