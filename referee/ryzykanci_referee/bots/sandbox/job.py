"""What one sandbox is asked to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.process.process import Pipes

SOCKET = "/run/referee"
"""Where a bot finds the referee."""


@dataclass(frozen=True)
class Job:
    sandbox: Sandbox
    command: Sequence[str]
    folder: Path | None = None
    """Seen as /bot: read-only in play, and a copy in a build."""
    env: Mapping[str, str] = field(default_factory=dict)
    socket: Path | None = None
    building: bool = False
    pipes: Pipes | None = None

    @property
    def memory_mb(self) -> int:
        limits = self.sandbox.limits
        return limits.build_memory_mb if self.building else limits.memory_mb

    @property
    def disk_mb(self) -> int:
        limits = self.sandbox.limits
        return limits.build_disk_mb if self.building else limits.disk_mb

    @property
    def files(self) -> int:
        """Empty files fill no disk, but each takes memory."""
        return max(1000, 128 * self.disk_mb)

    @property
    def open_files(self) -> int:
        """For each of its processes."""
        return 4096 if self.building else 256

    @property
    def writable(self) -> tuple[str, ...]:
        """Folders in memory, which share the disk limit."""
        return ("/tmp", "/dev/shm", "/bot") if self.building else ("/tmp", "/dev/shm")
