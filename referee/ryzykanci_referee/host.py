"""How much of this machine we may use, and how much of it other work takes."""

import gc
import hashlib
import os
import re
import sys
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

_CGROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_SAMPLES, _SAMPLE_SECONDS = 10, 0.025
_CROWDED_TASKS, _CROWDED_STEAL = 2, 0.25
_PROBE_SECONDS = 0.3


def collect_rarely() -> None:
    """Games make many objects and no cycles, so frequent collections would find nothing.

    A ladder does make cycles, so the older generations must not wait ten times as long again.
    """
    gc.freeze()
    gc.set_threshold(50_000, 1, 1)


def usable_cores() -> int:
    """The cores that affinity and any CPU quota leave us."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, int(min([cores or 1, *cpu_quotas()])))


def usable_memory() -> int:
    """The bytes that the machine and any memory limit of ours leave us."""
    names = ("memory.max", "memory.limit_in_bytes")
    limits = (_read(folder / name) for folder in _own_groups("memory") for name in names)
    return int(min([psutil.virtual_memory().total, *map(int, filter(str.isdigit, limits))]))


def cpu_quotas(cgroups: Path = _CGROUPS, own: Path = _OWN_GROUPS) -> list[float]:
    """In cores, for our control groups and their ancestors."""
    quotas = []
    for folder in _own_groups("cpu", cgroups, own):
        words = _read(folder / "cpu.max").split() or [
            _read(folder / "cpu.cfs_quota_us"),
            _read(folder / "cpu.cfs_period_us"),
        ]
        if words[0].isdigit():
            quotas.append(int(words[0]) / int(words[1]))
    return quotas


def overload() -> str | None:
    """A sentence for people if the cores are crowded just now. It watches them for 0.25 s."""
    before, counts = psutil.cpu_times(), []
    for _ in range(_SAMPLES):
        time.sleep(_SAMPLE_SECONDS)
        running = re.search(r"procs_running (\d+)", _read(Path("/proc/stat")))
        counts.append(int(running[1]) - 1 if running else 0)  # One of them is this thread.
    after, cores = psutil.cpu_times(), os.cpu_count() or 1
    steal = getattr(after, "steal", 0) - getattr(before, "steal", 0)
    share = steal / max(sum(after) - sum(before), _SAMPLE_SECONDS)
    if min(counts) >= _CROWDED_TASKS * cores:
        cause = f"{min(counts)} tasks want to run at once, and it can run {cores}"
    elif share >= _CROWDED_STEAL:
        cause = f"other virtual machines take {share:.0%} of its time"
    else:
        return None
    return (
        f"This machine is overloaded: {cause}. Bots are not charged for waiting, "
        "but those that watch the wall clock think less."
    )


def core_share(cores: Collection[int]) -> float:
    """The share of a core that a busy thread gets now, on these cores or on any."""
    if sys.platform != "linux":
        return 1.0

    def spin() -> float:
        os.sched_setaffinity(0, cores or os.sched_getaffinity(0))
        before, until = _own_times(), time.monotonic() + _PROBE_SECONDS
        while time.monotonic() < until:
            hashlib.sha256(bytes(2**18))  # This releases the GIL.
        ran, queued = (now - then for now, then in zip(_own_times(), before, strict=True))
        return ran / (ran + queued) if ran else 1.0

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(spin).result()


def _own_times() -> list[int]:
    """This thread's time on a core, and its time in the queue for one."""
    return [int(word) for word in _read(Path("/proc/thread-self/schedstat")).split()[:2]] or [0, 0]


def _own_groups(
    controller: str, cgroups: Path = _CGROUPS, own: Path = _OWN_GROUPS
) -> Iterator[Path]:
    for line in _read(own).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(path.lstrip("/"))
            yield from (cgroups / controllers / part for part in (group, *group.parents))


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
