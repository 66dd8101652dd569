"""Temporary folders that are removed even after `kill -9`."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

# It waits in the background for its input to end. Only this process holds the other end.
_CLEAN_UP = 'exec 3<&0; { read -r _ <&3; rm -rf -- "$0"*; } &'
_SCRATCH = ".ryzykanci-scratch-"


def temp_folder(parent: str) -> str:
    """New and private. It is removed when this process ends, but remove it when you are done."""
    return tempfile.mkdtemp(prefix=_watched_prefix(os.path.abspath(parent)), dir=parent)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """New and private, and locked while it is in use.

    If this process is killed, or the power fails, `remove_abandoned` can tell it from a live one.
    """
    with ExitStack() as stack:
        while True:
            folder = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=parent))
            try:
                stack.enter_context(_locked(folder))
            except (BlockingIOError, FileNotFoundError):
                continue  # Another process took it for an abandoned one.
            except OSError:
                pass  # Where there are no locks, nothing counts as abandoned.
            if folder.exists():
                break
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield folder


def abandoned(parent: Path, pattern: str = f"{_SCRATCH}*") -> Iterator[Path]:
    """The folders that no process has locked. Each is locked until the next is asked for."""
    for folder in list(parent.glob(pattern)):
        with suppress(OSError), _locked(folder):
            yield folder


def remove_abandoned(parent: Path) -> None:
    """The scratch folders of processes that have ended."""
    for folder in abandoned(parent):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises OSError unless it is a folder of this user's that nobody else has locked."""
    if sys.platform == "win32":
        raise OSError("Windows cannot lock a folder.")
    import fcntl

    fd = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        if os.fstat(fd).st_uid != os.geteuid():
            raise PermissionError(f"{folder} belongs to another user.")
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(fd)


@cache
def _watched_prefix(parent: str) -> str:
    prefix = f"ryzykanci-{secrets.token_urlsafe(6)}"
    if os.name == "posix":
        theirs, _ours = os.pipe()
        with suppress(OSError):
            subprocess.run(
                ["/bin/sh", "-c", _CLEAN_UP, os.path.join(parent, prefix)],
                cwd="/",
                env={"PATH": os.environ.get("PATH", os.defpath)},
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        os.close(theirs)
    return prefix
