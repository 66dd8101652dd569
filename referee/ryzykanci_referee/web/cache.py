"""What many readers ask for at once is worked out once."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass
class _Entry:
    value: Any = None
    made_at: float = -math.inf
    making: threading.Lock = field(default_factory=threading.Lock)


class Cache:
    def __init__(self, size: int = 1000) -> None:
        self._size = size
        self._entries: dict[Hashable, _Entry] = {}
        """The one that was used longest ago comes first."""
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float, make: Callable[[], T]) -> T:
        """While one thread renews a value, the others get the old one, if it is not much older."""
        with self._lock:
            entry = self._entries[key] = self._entries.pop(key, _Entry())
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        age = time.monotonic() - entry.made_at
        if age >= seconds and entry.making.acquire(blocking=age > 2 * seconds):
            try:
                if time.monotonic() - entry.made_at >= seconds:
                    entry.value, entry.made_at = make(), time.monotonic()
            finally:
                entry.making.release()
        return cast(T, entry.value)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
