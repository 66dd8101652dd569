"""The time that a bot loses to other work on the host, where Linux reports it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ryzykanci_referee.bots.process.process import Process


class _Thread(NamedTuple):
    ran: float = 0
    queued: float = 0
    """Seconds in which it could have run, but had no core."""


class CpuWait:
    """For one wait. A reading takes milliseconds, so there is none in its first `after` seconds."""

    def __init__(self, process: Process, after: float) -> None:
        self._process, self._after = process, after
        self._first: dict[Path, _Thread] | None = None
        self._first_at = 0.0
        self.notice(0)

    def notice(self, spent: float) -> None:
        """Call it as the wait goes on, with the seconds spent so far."""
        if self._first is None and spent >= self._after:
            self._first, self._first_at = _threads(self._process), spent

    def lost(self, spent: float) -> float:
        """The seconds of `spent` in which the bot was waiting for a core."""
        if self._first is None:
            return 0
        ran = queued = 0.0
        for path, now in _threads(self._process).items():
            before = self._first.get(path, _Thread())
            ran += now.ran - before.ran
            queued = max(queued, now.queued - before.queued)
        # Its threads also queue behind each other, so only time in which none ran is lost.
        return max(0, min(queued, spent - self._first_at - ran))


def _threads(process: Process) -> dict[Path, _Thread]:
    threads = {}
    for member in process.family():
        with suppress(OSError):
            for path in Path(f"/proc/{member.pid}/task").iterdir():
                with suppress(OSError):
                    ran, queued, *_ = (path / "schedstat").read_text().split()
                    threads[path] = _Thread(int(ran) / 1e9, int(queued) / 1e9)
    return threads
