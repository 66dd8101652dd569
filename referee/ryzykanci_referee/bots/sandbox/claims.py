"""Cores and user ids, divided among all referees on this host.

A claim is an abstract Unix socket: it leaves no file, and is released when its process exits.
"""

import errno
import itertools
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

# Ranges that neither distributions nor systemd assign. A container may have only the second.
_UID_RANGES = (range(1_879_048_192, 1_879_113_728), range(60_706, 61_184))
_thread = threading.local()


class _Cores:
    def __init__(self, count: int) -> None:
        """Claims free cores if there are any, and otherwise the least shared ones."""
        self.numbers: set[int] = set()
        self.users = 0
        self.claims = ExitStack()
        # Referees in other containers cannot see our claims, so each starts from its current core.
        here = psutil.Process().cpu_num()
        usable = sorted(os.sched_getaffinity(0), key=lambda core: (core < here, core))
        for sharers in itertools.count():
            for core in usable:
                if core not in self.numbers and _claim(f"core-{core}-{sharers}", self.claims):
                    self.numbers.add(core)
                if len(self.numbers) >= min(count, len(usable)):
                    return


@contextmanager
def claim_cores(count: int) -> Iterator[set[int]]:
    """Sandboxes of one thread, such as the bots of a leg, take turns. So they share cores."""
    held: dict[int, _Cores] = vars(_thread).setdefault("cores", {})
    if count not in held:
        held[count] = _Cores(count)
    cores = held[count]
    cores.users += 1
    try:
        yield cores.numbers
    finally:
        cores.users -= 1
        if not cores.users:
            del held[count]
            cores.claims.close()


@contextmanager
def claim_uid() -> Iterator[int]:
    """Root gets an unused user id. Any other user gets their own id."""
    if os.geteuid() != 0:
        yield os.geteuid()
        return
    with ExitStack() as claims:
        for uid in _spare_uids():
            if _claim(f"uid-{uid}", claims):
                yield uid
                return
    raise OSError(errno.EUSERS, "there is no spare user id. Run it as an ordinary user")


def _spare_uids() -> Iterator[int]:
    import pwd

    lines = Path("/proc/self/uid_map").read_text().splitlines()
    mapped = [range(int(a), int(a) + int(size)) for a, _, size in map(str.split, lines)]
    for uid in itertools.chain(*_UID_RANGES):
        if any(uid in span for span in mapped):
            try:
                pwd.getpwuid(uid)
            except KeyError:
                yield uid


def _claim(name: str, claims: ExitStack) -> bool:
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0ryzykanci-{name}")
    except OSError as error:
        lock.close()
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    claims.enter_context(lock)
    return True
