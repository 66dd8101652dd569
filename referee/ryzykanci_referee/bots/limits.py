"""What a stranger's bot may use."""

from dataclasses import dataclass
from pathlib import Path

MB = 2**20


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 512
    processes: int = 128
    """Threads count too."""
    disk_mb: int = 64
    """Its scratch folder."""
    output_mb: int = 16
    """For each decision, for its start, and for a whole build."""
    cores: int = 1
    build_memory_mb: int = 2048
    build_disk_mb: int = 2048
    build_seconds: int = 600
    packed_mb: int = 50
    unpacked_mb: int = 200
    files: int = 10_000


@dataclass(frozen=True)
class Sandbox:
    """Plain data: whichever host runs the bot works out the rest."""

    limits: Limits = Limits()
    toolchains: tuple[Path, ...] = ()
    """More of the host's folders that bots may read. The `bin` of each goes on their PATH."""
    hidden: tuple[Path, ...] = ()
    """Paths that bots never see, even inside a folder that bots may read."""
