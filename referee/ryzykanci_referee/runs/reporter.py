"""How a run tells its user what it is doing."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass


@dataclass(frozen=True)
class Reporter:
    remark: Callable[[str], None]
    warn: Callable[[str], None]
    busy: Callable[[str], AbstractContextManager[object]]
    """Shows the text during a long step."""
