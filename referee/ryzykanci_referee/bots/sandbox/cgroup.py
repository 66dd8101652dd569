"""The kernel's limits on memory and processes, and its count of CPU time, through cgroups."""

import os
import secrets
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

VARIABLE = "RYZYKANCI_CGROUP"
_MOUNT = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")
_CONTROLLERS = ("memory", "pids")
_CPU = "cpuacct"
"""A controller in version 1. In version 2, every group counts its CPU time."""
_LEAF = "referee"


class Cgroup:
    """One sandbox's cgroups. If none can be created, the methods do nothing."""

    def __init__(self) -> None:
        name = f"ryzykanci-{os.getpid()}-{secrets.token_hex(4)}"
        self.folders: dict[str, Path] = {}
        """By controller. In version 2 they are one folder."""
        for controller, parent in parents().items():
            with suppress(OSError):
                (parent / name).mkdir(exist_ok=True)
                self.folders[controller] = parent / name

    def limit(self, memory_bytes: int, tasks: int) -> None:
        if folder := self.folders.get("memory"):
            if is_version_2(folder):
                memory, swap, swap_bytes = "memory.max", "memory.swap.max", 0
            else:
                memory, swap = "memory.limit_in_bytes", "memory.memsw.limit_in_bytes"
                swap_bytes = memory_bytes
            (folder / memory).write_text(str(memory_bytes))
            if (folder / swap).exists():
                (folder / swap).write_text(str(swap_bytes))
        if folder := self.folders.get("pids"):
            (folder / "pids.max").write_text(str(tasks))

    def add(self, pid: int) -> None:
        for folder in set(self.folders.values()):
            (folder / "cgroup.procs").write_text(str(pid))

    def cpu_seconds(self) -> float | None:
        """Of everything that ever ran in it. None if there is no group to count it."""
        if (folder := self.folders.get(_CPU)) is None:
            return None
        if is_version_2(folder):
            return self._count(_CPU, "cpu.stat", "usage_usec") / 1e6
        return sum(map(int, _words(folder / "cpuacct.usage"))) / 1e9

    def killed_for_memory(self) -> bool:
        return self._has_kills() and self._was_at_its_limit()

    def killed_for_the_host(self) -> bool:
        """The kernel also counts a kill when the whole machine has run out of memory."""
        return self._has_kills() and not self._was_at_its_limit()

    def refused_a_process(self) -> bool:
        return self._count("pids", "pids.events", "max") > 0

    def remove(self) -> None:
        for folder in self.folders.values():
            with suppress(OSError):
                folder.rmdir()

    def _has_kills(self) -> bool:
        files = ("memory.events", "memory.oom_control")
        return any(self._count("memory", file, "oom_kill") for file in files)

    def _was_at_its_limit(self) -> bool:
        folder = self.folders["memory"]
        if is_version_2(folder):
            return self._count("memory", "memory.events", "oom") > 0
        files = ("memory.max_usage_in_bytes", "memory.memsw.max_usage_in_bytes")
        most = max((int(word) for file in files for word in _words(folder / file)), default=0)
        return most >= 0.9 * sum(map(int, _words(folder / "memory.limit_in_bytes")))

    def _count(self, controller: str, file: str, key: str) -> int:
        words = _words(self.folders[controller] / file) if controller in self.folders else []
        return int(words[words.index(key) + 1]) if key in words else 0


def is_version_2(folder: Path) -> bool:
    return (folder / "cgroup.controllers").exists()


@cache
def parents() -> dict[str, Path]:
    """Where each controller's groups go: below our own group, if we may write to it."""
    if os.environ.get(VARIABLE) == "none":
        return {}
    found = {name: folder for name, folder in _own().items() if os.access(folder, os.W_OK)}
    for folder in set(found.values()):
        _remove_stale(folder)
    return found


def _own() -> dict[str, Path]:
    found: dict[str, Path] = {}
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            folder = _MOUNT / controllers / path.lstrip("/")
            if not controllers:
                folder = folder.parent if folder.name == _LEAF else folder
                _enable_controllers(folder)
            names = controllers.split(",") if controllers else _enabled(folder)
            if not controllers and set(names) & set(_CONTROLLERS):
                names.append(_CPU)
            found |= {name: folder for name in (*_CONTROLLERS, _CPU) if name in names}
    return found


def _enable_controllers(folder: Path) -> None:
    """In version 2, only an empty group can enable them for its children. So we move to a leaf."""
    offered = _words(folder / "cgroup.controllers")
    wanted = [name for name in _CONTROLLERS if name in offered and name not in _enabled(folder)]
    if wanted and _is_delegated(folder):
        with suppress(OSError):
            (folder / _LEAF).mkdir(exist_ok=True)
            for pid in _words(folder / "cgroup.procs"):
                with suppress(ProcessLookupError):
                    (folder / _LEAF / "cgroup.procs").write_text(pid)
            (folder / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in wanted))


def _is_delegated(folder: Path) -> bool:
    """systemd marks such a group. A container's group looks like the root, but has a type."""
    for mark in ("user.delegate", "trusted.delegate"):
        with suppress(OSError):
            return os.getxattr(folder, mark) == b"1"
    if folder == _MOUNT:
        return (folder / "cgroup.type").exists()
    if f"user@{os.geteuid()}.service" in folder.parent.parts:
        return _user_manager_delegates(folder)
    with suppress(OSError):  # Before version 251, systemd only changed the group's owner.
        return folder.stat().st_uid == os.geteuid() != folder.parent.stat().st_uid
    return False


def _user_manager_delegates(folder: Path) -> bool:
    """A user's own systemd marks no group, and the user owns them all. So we have to ask it."""
    command = ["systemctl", "--user", "show", "--property=Delegate,ControlGroup", "--", folder.name]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    wanted = {"Delegate=yes", f"ControlGroup=/{folder.relative_to(_MOUNT)}"}
    return wanted <= set(os.fsdecode(done.stdout).splitlines())


def _enabled(folder: Path) -> list[str]:
    return _words(folder / "cgroup.subtree_control")


def _remove_stale(parent: Path) -> None:
    """Remove the empty groups of referees that have died."""
    for folder in parent.glob("ryzykanci-*-*"):
        pid = folder.name.split("-")[1]
        if pid.isdigit() and not psutil.pid_exists(int(pid)):
            with suppress(OSError):
                folder.rmdir()


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
