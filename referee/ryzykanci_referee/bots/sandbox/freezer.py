"""Stops a bot from running between its messages."""

import os
import signal
import threading
import time
from collections.abc import Mapping

_SLACK = 0.05
"""Seconds. The kernel reports CPU time in steps."""
_TOLERATED_SHARE, _TOLERATED_BURST = 0.25, 0.3


class Freezer:
    """Pauses a process group with SIGSTOP. A timer can wake it, so its CPU time is checked too."""

    def __init__(self, group: int, cores: int) -> None:
        self._group, self._cores = group, cores
        self._lock = threading.Lock()
        self._audited_at = time.monotonic()
        self._thawed_at: float | None = self._audited_at
        self._credit = _SLACK
        """CPU time that it may have used since the last audit."""
        self._cpu: Mapping[str, float] = {}
        self._was_frozen = False
        self.is_auditing = False
        """From the first audit after the first freeze. All that came before is set-up."""
        self._audits_while_frozen = 0
        self._stolen = 0.0
        self._excess = 0.0
        self._free_seconds = 0.0
        self.has_stolen = False

    @property
    def unaudited_seconds(self) -> float:
        """How long it has been thawed since the last audit."""
        thawed_at = self._thawed_at
        return self._free_seconds + (0 if thawed_at is None else time.monotonic() - thawed_at)

    @property
    def runs_while_frozen(self) -> bool:
        """Whether the bot runs enough while frozen to slow other bots down."""
        return self._excess > _TOLERATED_BURST

    def freeze(self) -> None:
        with self._lock:
            self._signal(signal.SIGSTOP)
            self._add_credit(time.monotonic())
            self._thawed_at, self._was_frozen = None, True

    def thaw(self) -> None:
        with self._lock:
            if self._thawed_at is None:
                self._thawed_at, self._audits_while_frozen = time.monotonic(), 0
                self._signal(signal.SIGCONT)

    def take_stolen_seconds(self) -> float:
        """The CPU seconds that it has used while frozen, since the last call."""
        with self._lock:
            stolen, self._stolen = self._stolen, 0.0
            return stolen

    def audit(self, cpu: Mapping[str, float], read_at: float) -> None:
        """`cpu` has each process's total CPU time. Reading it began at `read_at`."""
        with self._lock:
            now = time.monotonic()
            self._add_credit(now)
            if not self.is_auditing:
                self._cpu, self.is_auditing = cpu, self._was_frozen
            used = sum(max(0, seconds - self._cpu.get(pid, 0)) for pid, seconds in cpu.items())
            stolen = max(0, used - self._credit)
            # A short-lived process shows no CPU time, but a frozen bot cannot start one.
            if forked := self._audits_while_frozen > 1 and bool(cpu.keys() - self._cpu.keys()):
                stolen = max(stolen, min(_SLACK * 2, now - self._audited_at))
            unread = (now - read_at) * self._cores
            self._credit = max(0, min(self._credit - used, _SLACK + unread))
            self._stolen += stolen
            self.has_stolen |= stolen > 0
            tolerated = _TOLERATED_SHARE * (now - self._audited_at)
            self._excess = max(0, self._excess + stolen - tolerated)
            self._cpu, self._audited_at, self._free_seconds = cpu, now, 0
            if self._thawed_at is None:
                self._audits_while_frozen += 1
                if used or forked:
                    self._signal(signal.SIGSTOP)

    def _add_credit(self, now: float) -> None:
        if self._thawed_at is not None:
            self._credit += (now - self._thawed_at) * self._cores
            self._free_seconds += now - self._thawed_at
            self._thawed_at = now

    def _signal(self, number: int) -> None:
        try:  # noqa: SIM105
            os.killpg(self._group, number)
        except ProcessLookupError:
            pass
