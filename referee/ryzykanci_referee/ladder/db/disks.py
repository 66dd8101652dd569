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
_MIN_TEMP_MB, _MIN_FILES = 1, 16


def check_room(folder: Path, min_free_mb: int) -> None:
    """Raises Outage. The temporary folder may be small, so it only must not be full."""
    if (free_mb := shutil.disk_usage(folder).free // MB) < min_free_mb:
        raise Outage(
            f"The disk of {folder} is full: {free_mb:,} MB are free, and min_free_mb is "
            f"{min_free_mb:,}. Free some space."
        )
    if _is_out_of_files(folder):
        raise Outage(f"The disk of {folder} is full: it has no inodes left. Delete some files.")
    try:
        usage = shutil.disk_usage(temp := tempfile.gettempdir())
    except FileNotFoundError as error:
        raise Outage(f"The temporary folder cannot be used: {error}.") from None
    if usage.free < _MIN_TEMP_MB * MB <= usage.total or _is_out_of_files(temp):
        raise Outage(f"The disk of the temporary folder {temp} is full. Free some space.")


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


def _is_out_of_files(folder: Path | str) -> bool:
    """A file system with no limit on inodes reports a total of 0."""
    if not hasattr(os, "statvfs"):
        return False
    disk = os.statvfs(folder)
    return disk.f_favail < _MIN_FILES <= disk.f_files
