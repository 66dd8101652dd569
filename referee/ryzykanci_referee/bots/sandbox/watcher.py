"""Which limit a sandbox has broken, if any."""

import re
import time

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox.bubblewrap import caps_disk
from ryzykanci_referee.bots.sandbox.cgroup import Cgroup
from ryzykanci_referee.bots.sandbox.freezer import Freezer
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.usage import Usage

MIN_INTERVAL, _MAX_INTERVAL = 0.05, 0.3
"""Seconds between checks."""
_NO_SPACE = re.compile("no space left on device", re.IGNORECASE)
_TOO_LARGE = re.compile("file size limit exceeded|file too large", re.IGNORECASE)
_NO_FILE = re.compile("too many open files(?! in system)|EMFILE", re.IGNORECASE)
_NO_PROCESS = re.compile(
    "resource temporarily unavailable|can't start new thread|cannot fork|EAGAIN"
    "|unable to create native thread|failed to create new OS thread",
    re.IGNORECASE,
)


def disk_limit(job: Job) -> str:
    return f"the disk limit of {job.disk_mb:,} MB and {job.files:,} files"


class Watcher:
    """A check returns the broken limit, worded to follow "The bot broke", or None."""

    def __init__(self, job: Job, usage: Usage, cgroup: Cgroup, freezer: Freezer, log: Log) -> None:
        self._job, self._usage, self._cgroup, self._freezer = job, usage, cgroup, freezer
        self._limits, self._log = job.sandbox.limits, log
        self._process_limit = f"the limit of {self._limits.processes:,} processes and threads"
        self._was_over_memory = False
        self._checked_at = time.monotonic()
        self._pids: set[str] = set()
        self.saw_a_process_end = False
        self.allow_output(1)

    def is_due(self) -> bool:
        """Checks cost time, so they are rare while a bot is frozen or has a memory cgroup."""
        return (
            time.monotonic() > self._checked_at + _MAX_INTERVAL
            or self._was_over_memory
            or self._freezer.has_stolen
            or (
                "memory" not in self._cgroup.folders
                and self._freezer.unaudited_seconds > MIN_INTERVAL
            )
            or self.check_output() is not None
        )

    def allow_output(self, decisions: int) -> None:
        self._output_ends = self._log.written + decisions * self._limits.output_mb * MB

    def check_output(self) -> str | None:
        if self._log.written > self._output_ends:
            return f"the output limit of {self._limits.output_mb:,} MB"
        return None

    def check(self) -> str | None:
        self._checked_at = read_at = time.monotonic()
        counts = self._usage.count_processes()
        self.saw_a_process_end |= bool(self._pids - counts.cpu_seconds.keys())
        self._pids = set(counts.cpu_seconds)
        self._freezer.audit(counts.cpu_seconds, read_at)
        disk_bytes, files = self._usage.disk()
        if disk_bytes > self._job.disk_mb * MB or files > self._job.files:
            return disk_limit(self._job)
        if self._cgroup.killed_for_memory() or self._stays_over_memory():
            return f"the memory limit of {self._job.memory_mb:,} MB"
        if self._cgroup.refused_a_process() or counts.tasks > self._limits.processes:
            return self._process_limit
        if self._freezer.runs_while_frozen and not self._job.building:
            return "the CPU limit, by running between its messages"
        return self.check_output()

    def check_error(self, error: str) -> str | None:
        """When the kernel enforces a limit, the only sign may be the program's error message."""
        if _NO_SPACE.search(error):
            return disk_limit(self._job)
        if _TOO_LARGE.search(error) and not caps_disk(self._cgroup.folders):
            return disk_limit(self._job)
        if _NO_FILE.search(error):
            return f"the limit of {self._job.open_files:,} open files"
        if "pids" not in self._cgroup.folders and _NO_PROCESS.search(error):
            return self._process_limit
        return None

    def _stays_over_memory(self) -> bool:
        """In two consecutive checks: between vfork and exec, a child shows its parent's memory."""
        limit, was_over = self._job.memory_mb * MB, self._was_over_memory
        self._was_over_memory = self._usage.memory(exact_above=limit) > limit
        return was_over and self._was_over_memory
