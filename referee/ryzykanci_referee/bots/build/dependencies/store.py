"""Downloads go to a private folder first, so that running sandboxes are not disturbed."""

import os
import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.sandbox.export import make_readable
from ryzykanci_referee.errors import Failed, HostFault

_KEPT_SECONDS = 86_400
_STAMP = "downloads.stamp"


@contextmanager
def staging() -> Iterator[Path]:
    """An empty folder that no sandbox sees. Only one is in use at a time."""
    folder = cache_dirs.root() / "staging"
    try:
        cache_dirs.root().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dirs.root() / "staging.lock"):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
            try:
                yield folder
                (cache_dirs.root() / _STAMP).write_text(secrets.token_hex(8))
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise HostFault(
            f"The cache cannot be written: {error}. Fix that, or set {cache_dirs.VARIABLE} to "
            "another folder."
        ) from None


def stamp() -> str:
    """It changes whenever packages are added."""
    try:
        return (cache_dirs.root() / _STAMP).read_text()
    except OSError:
        return ""


def run_tool(command: Sequence[object], folder: Path, env: Mapping[str, str] | None = None) -> None:
    """Runs outside the sandbox, with the host's settings, so that the host's mirrors are used."""
    words = [str(word) for word in command]
    if not shutil.which(words[0]):
        raise Failed(f"`{words[0]}` was not found. Install it, and put it on the PATH.")
    done = subprocess.run(
        words,
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        log = Log()
        log.write(done.stdout)
        raise Failed(f"`{Path(words[0]).name} {' '.join(words[1:3])}` failed:\n{log.tail(20, 400)}")


def add(source: Path, target: Path) -> None:
    """Move the files into `target`. Each file and each new folder appears atomically."""
    make_readable(source)
    _merge(source, target)


def _merge(source: Path, target: Path) -> None:
    if source.is_dir() and not source.is_symlink() and target.is_dir():
        for entry in list(source.iterdir()):
            _merge(entry, target / entry.name)
    else:
        source.replace(target)


def publish(source: Path, link: Path) -> None:
    """Point the link at this folder. The old folder is kept for a day: bots may be using it."""
    make_readable(source)
    if link.exists():
        os.utime(link)
    folder = source.rename(link.with_name(f"{link.name}.{secrets.token_hex(4)}"))
    source.symlink_to(folder.name)
    source.replace(link)
    for old in link.parent.glob(f"{link.name}.*"):
        if old != folder and time.time() - old.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
