"""Copies a build's output, which cannot be trusted, out of the sandbox."""

import os
import shutil
import stat
from pathlib import Path

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.sandbox.job import Job
from ryzykanci_referee.bots.sandbox.watcher import disk_limit

_DEPTH_LIMIT, _PATH_LIMIT = 100, 2000
_BLOCK = 4096


class TooMuch(Exception):
    """Its message names the limit that was exceeded."""


def export(source: Path, target: Path, job: Job) -> None:
    """Nothing may still be writing to `source`.

    Links are copied and never followed, special files are left out, and modes are reset. Sparse
    files and hard links count at their full size, because their copies take that much space.
    """
    room, folders = job.disk_mb * MB, [Path()]
    while folders:
        folder = folders.pop()
        (source / folder).chmod(0o755)
        (target / folder).mkdir()
        (target / folder).chmod(0o755)
        for name in os.listdir(source / folder):
            path = folder / name
            if len(path.parts) > _DEPTH_LIMIT or len(bytes(path)) > _PATH_LIMIT:
                raise TooMuch(f"the limit on a path: {_DEPTH_LIMIT} folders, {_PATH_LIMIT:,} bytes")
            info = (source / path).lstat()
            room -= max(_BLOCK, info.st_size)
            if room < 0:
                raise TooMuch(disk_limit(job))
            if stat.S_ISDIR(info.st_mode):
                folders.append(path)
            elif stat.S_ISLNK(info.st_mode):
                os.symlink(os.readlink(source / path), target / path)
            elif stat.S_ISREG(info.st_mode):
                (source / path).chmod(0o644)
                shutil.copyfile(source / path, target / path)
                (target / path).chmod(0o755 if info.st_mode & 0o111 else 0o644)
                os.utime(target / path, ns=(info.st_atime_ns, info.st_mtime_ns))


def make_readable(folder: Path) -> None:
    """For all users, because a sandbox may run under any user id."""
    for path in (folder, *folder.rglob("*")):
        mode = path.lstat().st_mode
        wanted = mode | (0o555 if mode & 0o100 else 0o444)
        if wanted != mode:
            path.chmod(stat.S_IMODE(wanted))
