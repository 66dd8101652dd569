"""How much of this machine we may use."""

import gc
import os
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")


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


def cpu_quotas(cgroups: Path = _CGROUPS, own: Path = Path("/proc/self/cgroup")) -> list[float]:
    """In cores, for our control groups and their ancestors."""
    quotas = []
    for line in _read(own).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        group = Path(path.lstrip("/"))
        for folder in (cgroups / controllers / part for part in (group, *group.parents)):
            words = _read(folder / "cpu.max").split() or [
                _read(folder / "cpu.cfs_quota_us"),
                _read(folder / "cpu.cfs_period_us"),
            ]
            if words[0].isdigit():
                quotas.append(int(words[0]) / int(words[1]))
    return quotas


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
