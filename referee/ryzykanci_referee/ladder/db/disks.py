"""Noticing that a disk which the ladder needs is full: its own, the temporary one or a worker's."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.ladder.db.database import Outage

_FULL = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))
_MIN_BYTES, _MIN_FILES = MB, 16


def check_room(folder: Path, min_free_mb: int) -> None:
    """Raises Outage. The temporary folder may be small, so it only must not be full."""
    if (free_mb := shutil.disk_usage(folder).free // MB) < min_free_mb:
        raise Outage(
            f"The disk of {folder} is full: {free_mb:,} MB are free, and min_free_mb is "
            f"{min_free_mb:,}. Free some space."
        )
    _require_not_full(folder, str(folder))
    try:
        temp = tempfile.gettempdir()
        _require_not_full(Path(temp), f"the temporary folder {temp}")
    except FileNotFoundError as error:
        raise Outage(f"The temporary folder cannot be used: {error}.") from None


@contextmanager
def naming_full_disks(folder: Path, min_free_mb: int) -> Iterator[None]:
    """Turns a failure of the host into an Outage, if a disk is full or the error says so."""
    try:
        yield
    except Outage:
        raise
    except (HostFault, OSError) as error:
        check_room(folder, min_free_mb)
        # An error from a worker process or another machine arrives as text, without its errno.
        if line := next((s for s in str(error).split("\n") if any(w in s for w in _FULL)), None):
            raise Outage(f"A disk is full. {line}") from None
        raise


def _require_not_full(folder: Path, name: str) -> None:
    """A file system with no limit reports a total of 0."""
    usage = shutil.disk_usage(folder)
    if usage.free < _MIN_BYTES <= usage.total:
        raise Outage(f"The disk of {name} is full. Free some space.")
    if hasattr(os, "statvfs") and (disk := os.statvfs(folder)).f_favail < _MIN_FILES < disk.f_files:
        raise Outage(f"The disk of {name} is full: it has no inodes left. Delete some files.")
