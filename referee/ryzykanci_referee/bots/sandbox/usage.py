"""What a sandbox uses, read from outside through its own /proc and its own folders."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

_RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s*(\d+)", re.MULTILINE)
_PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)
_PAGE_TABLES = re.compile(rb"^VmPTE:\s*(\d+)", re.MULTILINE)


@dataclass(frozen=True)
class ProcessCounts:
    tasks: int
    """Processes and threads, without bubblewrap's own."""
    cpu_seconds: dict[str, float]
    """By process."""


class Usage:
    """Takes open folders, which can still be read after the sandbox has stopped."""

    def __init__(self, proc: int, writable: Collection[int]) -> None:
        self._proc, self._writable = proc, writable

    def count_processes(self) -> ProcessCounts:
        tasks, cpu = -1, {}
        for pid in self._pids():
            if fields := self._read(f"{pid}/stat").rpartition(b")")[2].split():
                tasks += max(1, int(fields[17]))
                cpu[pid] = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return ProcessCounts(tasks, cpu)

    def memory(self, exact_above: int = 0) -> int:
        """Bytes not backed by a file. Above `exact_above`, shared pages count once (slower)."""
        statuses = dict(self._statuses())
        rough = sum(_bytes(_RESIDENT, status) for status in statuses.values())
        if rough <= exact_above:
            return rough
        exact = 0
        for folder, status in statuses.items():
            if shares := _bytes(_PROPORTIONAL, self._read(f"{folder}/smaps_rollup")):
                exact += shares + _bytes(_PAGE_TABLES, status)
            else:
                exact += _bytes(_RESIDENT, self._read(f"{folder}/status"))
        return exact

    def disk(self) -> tuple[int, int]:
        """Bytes and files."""
        stats = [os.fstatvfs(folder) for folder in self._writable]
        return (
            sum((stat.f_blocks - stat.f_bfree) * stat.f_frsize for stat in stats),
            sum(stat.f_files - stat.f_ffree for stat in stats),
        )

    def _statuses(self) -> Iterator[tuple[str, bytes]]:
        for pid in self._pids():
            if b"\nRssAnon:" in (status := self._read(f"{pid}/status")):
                yield pid, status
                continue
            for thread in self._list(f"{pid}/task"):  # Its main thread has exited.
                if b"\nRssAnon:" in (status := self._read(f"{pid}/task/{thread}/status")):
                    yield f"{pid}/task/{thread}", status
                    break

    def _pids(self) -> list[str]:
        return [name for name in self._list(".") if name.isdigit()]

    def _list(self, name: str) -> list[str]:
        with suppress(OSError):
            folder = os.open(name, os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.listdir(folder)
            finally:
                os.close(folder)
        return []

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            file = os.open(name, os.O_RDONLY, dir_fd=self._proc)
            try:
                return os.read(file, 8192)
            finally:
                os.close(file)
        return b""


def _bytes(pattern: re.Pattern[bytes], text: bytes) -> int:
    return 1024 * sum(map(int, pattern.findall(text)))
