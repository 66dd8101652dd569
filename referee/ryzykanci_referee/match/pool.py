"""Bot processes that are kept between legs, because a start costs more than many games."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import psutil

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.host import usable_memory
from ryzykanci_referee.match.connection import EXIT_SECONDS, Connection
from ryzykanci_referee.match.leg import GameSettings

VARIABLE = "RYZYKANCI_IDLE_MB"
MAX_PROCESSES = 80
IDLE_SECONDS = 300
_MAX_BYTES, _HOST_SHARE = 2048 * MB, 0.25
_OVERHEAD = 6 * MB
"""For each process: its subreaper, and our own threads and buffers."""
_FILES_EACH, _OTHER_FILES = 10, 150
_MIN_GROWTH = 64 * MB
_EXIT_SECONDS_EACH = 0.1

LateLogs = dict[tuple[str, str], Log]
"""What bots printed after their last match, by their name and folder."""


def idle_budget(jobs: int) -> int:
    """The bytes that each job's idle processes may hold."""
    if (written := os.environ.get(VARIABLE, "").strip()) == "":
        return min(_MAX_BYTES, int(_HOST_SHARE * usable_memory() / jobs))
    if not (written.isdecimal() and len(written) < 10):
        raise BadInput(f"{VARIABLE} must be a whole number of MB, such as 500, not {written}.")
    return int(written) * MB


@dataclass(frozen=True)
class Role:
    """All that stays the same throughout a process's life."""

    program: Program
    seat: int
    seat_count: int
    game_settings: GameSettings


@dataclass(frozen=True)
class Deals:
    seed: int
    numbers: range


@dataclass(eq=False)
class Kept:
    role: Role
    connection: Connection
    next_deal: dict[int, int] = field(default_factory=dict)
    """By seed: the process has seen no deal from this number on."""
    first_bytes: int = 0
    """Its memory after its first leg."""
    bytes: int = 0
    idle_since: float = 0


class Pool:
    """A process never sees a deal twice, because it would then know the hidden cards."""

    def __init__(self, budget: int) -> None:
        self.late_logs: LateLogs = defaultdict(Log)
        self._budget, self._room = budget, _max_processes()
        self._idle: list[Kept] = []
        """The longest idle first."""
        self._unwanted: list[Kept] = []
        """The next `trim` ends these."""
        self._never_kept: list[Program] = []

    def take(self, role: Role, deals: Deals, log: Log) -> Kept | None:
        for kept in self._idle:
            if kept.role == role and kept.next_deal.get(deals.seed, 0) <= deals.numbers.start:
                self._idle.remove(kept)
                kept.connection.log.target = log
                return kept
        return None

    def keep(self, kept: Kept, deals: Deals) -> None:
        """After a leg without a fault. A process that has grown much is not kept."""
        process = kept.connection.process
        assert process is not None
        kept.next_deal[deals.seed], kept.idle_since = deals.numbers.stop, time.monotonic()
        kept.bytes = _OVERHEAD + process.private_memory()
        kept.first_bytes = kept.first_bytes or kept.bytes
        has_grown = kept.bytes - kept.first_bytes > max(kept.first_bytes, _MIN_GROWTH)
        if has_grown or kept.bytes > self._budget or kept.role.program in self._never_kept:
            self._unwanted.append(kept)
        else:
            process.park()
            self._idle.append(kept)

    def trim(self) -> None:
        """End the processes that are over the budget, or have been idle for long."""
        held = sum(kept.bytes for kept in self._idle)
        ending, self._unwanted = self._unwanted, []
        room = min(self._budget, (held + psutil.virtual_memory().available) // 2)
        while self._idle and (
            held > room
            or len(self._idle) > self._room
            or time.monotonic() > self._idle[0].idle_since + IDLE_SECONDS
        ):
            ending.append(self._idle.pop(0))
            held -= ending[-1].bytes
        _close(ending)

    def may_obstruct(self, program: Program) -> bool:
        """Outside a sandbox, a bot's idle process may hold a lock or a port that another needs."""
        return not program.sandbox and any(kept.role.program == program for kept in self._idle)

    def evict(self, program: Program, for_good: bool) -> None:
        ending = [kept for kept in self._idle if kept.role.program == program]
        self._idle = [kept for kept in self._idle if kept not in ending]
        _close(ending)
        if for_good:
            self._never_kept.append(program)

    def open_log(self, program: Program) -> Log:
        """A log for a new match. It begins with what the bot printed since its last one."""
        log = Log()
        if late := self.late_logs.get(_log_key(program)):
            late.move_to(log)
        return log

    def close_logs(self) -> None:
        """The match's logs are about to be handed over."""
        for kept in self._idle:
            kept.connection.log.target = self.late_logs[_log_key(kept.role.program)]

    def clear(self) -> None:
        ending, self._idle = self._idle, []
        _close(ending)


def _log_key(program: Program) -> tuple[str, str]:
    return program.name, str(program.folder)


def _close(ending: Sequence[Kept]) -> None:
    """They exit at the same time, and so they share the cores and the time for it."""
    for kept in ending:
        kept.connection.end()
    deadline = time.monotonic() + EXIT_SECONDS + _EXIT_SECONDS_EACH * len(ending)
    for kept in ending:
        kept.connection.close(max(0, deadline - time.monotonic()))


def _max_processes() -> int:
    if sys.platform == "win32":
        return MAX_PROCESSES
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if files == resource.RLIM_INFINITY:
        return MAX_PROCESSES
    return min(MAX_PROCESSES, (files - _OTHER_FILES) // _FILES_EACH)
