"""Which limit a sandbox has broken, if any."""

import re
import time

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox.cgroup import Cgroup
from ryzykanci_referee.bots.sandbox.freezer import Freezer
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.usage import Usage

OFTEN, _SELDOM = 0.05, 0.3
"""Seconds between looks."""
_NO_SPACE = re.compile("no space left on device", re.IGNORECASE)
_NO_PROCESS = re.compile(
    "resource temporarily unavailable|can't start new thread|cannot fork|EAGAIN"
    "|unable to create native thread|failed to create new OS thread",
    re.IGNORECASE,
)


def disk_limit(job: Job) -> str:
    return f"the disk limit of {job.disk_mb:,} MB and {job.files:,} files"


class Watcher:
    """A limit is named so as to follow the word "broke"."""

    def __init__(self, job: Job, usage: Usage, cgroup: Cgroup, freezer: Freezer, log: Log) -> None:
        self._job, self._usage, self._cgroup, self._freezer = job, usage, cgroup, freezer
        self._limits, self._log = job.sandbox.limits, log
        self._process_limit = f"the limit of {self._limits.processes:,} processes and threads"
        self._was_over_memory = False
        self._looked_at = time.monotonic()
        self.allow_output(1)

    def is_due(self) -> bool:
        """A look takes the referee's time, so a bot that is frozen or held by a cgroup gets few."""
        return (
            time.monotonic() > self._looked_at + _SELDOM
            or self._was_over_memory
            or self._freezer.has_stolen
            or ("memory" not in self._cgroup.folders and self._freezer.unaudited_seconds > OFTEN)
            or self.look_at_output() is not None
        )

    def allow_output(self, decisions: int) -> None:
        self._output_ends = self._log.written + decisions * self._limits.output_mb * MB

    def look_at_output(self) -> str | None:
        if self._log.written > self._output_ends:
            return f"the output limit of {self._limits.output_mb:,} MB"
        return None

    def look(self) -> str | None:
        self._looked_at = read_at = time.monotonic()
        census = self._usage.census()
        self._freezer.audit(census.cpu_seconds, read_at)
        disk_bytes, files = self._usage.disk()
        if disk_bytes > self._job.disk_mb * MB or files > self._job.files:
            return disk_limit(self._job)
        if self._cgroup.killed_for_memory() or self._stays_over_memory():
            return f"the memory limit of {self._job.memory_mb:,} MB"
        if self._cgroup.refused_a_process() or census.tasks > self._limits.processes:
            return self._process_limit
        if self._freezer.is_defied:
            return "the CPU limit, by running between its messages"
        return self.look_at_output()

    def read(self, last_words: str) -> str | None:
        """The kernel's refusals may leave no trace but what a failing program says of them."""
        if _NO_SPACE.search(last_words):
            return disk_limit(self._job)
        if "pids" not in self._cgroup.folders and _NO_PROCESS.search(last_words):
            return self._process_limit
        return None

    def _stays_over_memory(self) -> bool:
        """Twice running, since a child shows all of its parent's memory from vfork to exec."""
        limit, was_over = self._job.memory_mb * MB, self._was_over_memory
        self._was_over_memory = self._usage.memory(exact_above=limit) > limit
        return was_over and self._was_over_memory
