"""A process and its descendants, and the time that Linux has counted for them."""

import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

HAS_PROC = sys.platform == "linux"
_LISTS_CHILDREN = HAS_PROC and os.path.exists("/proc/thread-self/children")


class ThreadTime(NamedTuple):
    ran: float = 0
    queued: float = 0
    """Seconds in which it could have run, but had no core."""


def descendants(pid: int) -> list[int]:
    """Parents come before their children."""
    if not _LISTS_CHILDREN:  # psutil is much slower: it reads every process of the host.
        with suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children(recursive=True)]
        return []
    found = [pid]
    for parent in found:
        for thread in threads(parent):
            found += map(int, _read(f"{parent}/task/{thread}/children").split())
    return found[1:]


def threads(pid: int) -> list[int]:
    try:
        return list(map(int, os.listdir(f"/proc/{pid}/task"))) if HAS_PROC else []
    except OSError:
        return []


def thread_times(pids: list[int]) -> dict[int, ThreadTime]:
    times = {}
    for pid in pids:
        for thread in threads(pid):
            if words := _read(f"{pid}/task/{thread}/schedstat").split():
                times[thread] = ThreadTime(int(words[0]) / 1e9, int(words[1]) / 1e9)
    return times


def cpu_seconds(pids: list[int]) -> float:
    """With their ended threads, and the ended children that they have waited for."""
    if sys.platform != "linux":
        return 0
    seconds = 0.0
    for pid in pids:
        with suppress(OSError):
            seconds += time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) returns.
        seconds += sum(map(int, _stat(str(pid))[13:15])) / os.sysconf("SC_CLK_TCK")
    return seconds


def is_runnable(pids: list[int]) -> bool:
    """Whether one of their threads is running or waiting for a core."""
    names = (f"{pid}/task/{thread}" for pid in pids for thread in threads(pid))
    return any(_stat(name)[:1] == [b"R"] for name in names)


def _stat(name: str) -> list[bytes]:
    return _read(f"{name}/stat").rpartition(b")")[2].split()


def _read(name: str) -> bytes:
    try:
        with open(f"/proc/{name}", "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
