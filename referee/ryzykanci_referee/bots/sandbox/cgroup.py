"""The kernel's own limits on memory and processes, where we may make control groups."""

import os
import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

VARIABLE = "RYZYKANCI_CGROUP"
_MOUNT = Path("/sys/fs/cgroup")
_CONTROLLERS = ("memory", "pids")


class Cgroup:
    """One sandbox's groups. Where there can be none, it does nothing."""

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

    def killed_for_memory(self) -> bool:
        files = ("memory.events", "memory.oom_control")
        return any(self._count("memory", file, "oom_kill") for file in files)

    def refused_a_process(self) -> bool:
        return self._count("pids", "pids.events", "max") > 0

    def remove(self) -> None:
        for folder in self.folders.values():
            with suppress(OSError):
                folder.rmdir()

    def _count(self, controller: str, file: str, key: str) -> int:
        words = _words(self.folders[controller] / file) if controller in self.folders else []
        return int(words[words.index(key) + 1]) if key in words else 0


def is_version_2(folder: Path) -> bool:
    return (folder / "cgroup.controllers").exists()


@cache
def parents() -> dict[str, Path]:
    """Where each controller's groups go: below our own, or below one that was delegated to us."""
    setting = os.environ.get(VARIABLE)
    if setting == "none":
        return {}
    found = _delegated(Path(setting)) if setting else _own()
    found = {name: folder for name, folder in found.items() if os.access(folder, os.W_OK)}
    for folder in set(found.values()):
        _sweep(folder)
    return found


def _own() -> dict[str, Path]:
    found: dict[str, Path] = {}
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            folder = _MOUNT / controllers / path.lstrip("/")
            names = controllers.split(",") if controllers else _handed_down(folder)
            found |= {name: folder for name in _CONTROLLERS if name in names}
    return found


def _delegated(folder: Path) -> dict[str, Path]:
    for name in set(_CONTROLLERS).intersection(_words(folder / "cgroup.controllers")):
        with suppress(OSError):
            (folder / "cgroup.subtree_control").write_text(f"+{name}")
    return {name: folder for name in _CONTROLLERS if name in _handed_down(folder)}


def _handed_down(folder: Path) -> list[str]:
    return _words(folder / "cgroup.subtree_control")


def _sweep(parent: Path) -> None:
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
