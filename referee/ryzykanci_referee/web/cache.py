"""A cache with expiry, in which only one thread at a time computes each value."""

import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from anyio import to_thread

T = TypeVar("T")


@dataclass
class _Entry:
    stamp: object
    value: Any = None
    made_at: float = -math.inf
    making: threading.Lock = field(default_factory=threading.Lock)


class Cache:
    def __init__(self, size: int = 1000) -> None:
        self._size = size
        self._entries: dict[Hashable, _Entry] = {}
        """The least recently used comes first."""
        self._lock = threading.Lock()

    def get(self, key: Hashable, seconds: float, make: Callable[[], T], stamp: object = None) -> T:
        """While one thread renews a value, the others get the old one, if it is not much older.

        A value that was made under another `stamp` is dropped, whatever its age.
        """
        entry = self._entry(key, stamp)
        age = time.monotonic() - entry.made_at
        if age >= seconds and entry.making.acquire(blocking=age > 2 * seconds):
            try:
                if time.monotonic() - entry.made_at >= seconds:
                    entry.value, entry.made_at = make(), time.monotonic()
            finally:
                entry.making.release()
        return cast(T, entry.value)

    async def await_get(
        self, key: Hashable, seconds: float, make: Callable[[], T], stamp: object = None
    ) -> T:
        """For the event loop: a thread is taken only if the value must be renewed."""
        entry = self._entry(key, stamp)
        if time.monotonic() - entry.made_at < seconds:
            return cast(T, entry.value)
        return await to_thread.run_sync(self.get, key, seconds, make, stamp)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def _entry(self, key: Hashable, stamp: object) -> _Entry:
        with self._lock:
            old = self._entries.pop(key, None)
            entry = self._entries[key] = old if old and old.stamp == stamp else _Entry(stamp)
            if len(self._entries) > self._size:
                del self._entries[next(iter(self._entries))]
        return entry
