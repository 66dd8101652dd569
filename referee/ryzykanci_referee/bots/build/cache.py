"""The build cache: bots built from uploads, kept in a folder by the digest of their sources.

Ladders, `--sandbox` and Dask workers all use it. Any entry can be deleted and built again.
"""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.run import build_copy, remove_tree
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import unpack
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.process.temp_dirs import abandoned, scratch_folder
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import HostFault

_RECENT, _DAY = 40, 86_400
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class CannotStore(HostFault):
    """The cache's folder cannot be written to."""


class BuildCache:
    """A subclass says where the sources come from, and how long an unused build is kept."""

    def __init__(self, parent: Path) -> None:
        self._builds, self._work = parent / "builds", parent / "work"

    def archive(self, digest: str) -> bytes:
        raise NotImplementedError

    @property
    def limits(self) -> Limits:
        """For builds outside a sandbox."""
        return Limits()

    def pins(self, digest: str) -> list[str] | None:
        """The Python packages that were chosen for a bot. None leaves it to requirements.txt."""
        return None

    def is_built(self, program: Program) -> bool:
        return (self._entry(program) / "bot").is_dir()

    def build(
        self,
        program: Program,
        should_stop: Callable[[], bool] = lambda: False,
        log: Log | None = None,
    ) -> Program:
        """Returns it ready to run. Raises Failed, HostFault or Stopped."""
        if program.digest is None or program.folder:
            return program
        entry = self._entry(program)
        with _locks[entry]:
            entry.mkdir(parents=True, exist_ok=True)
            os.utime(entry)  # Marks it as used.
            if not self.is_built(program):
                with self._scratch() as sources:
                    unpack(self.archive(program.digest), sources)
                    unbuilt, built = replace(program, folder=sources), sources.with_name("bot")
                    build_copy(unbuilt, built, log or Log(), should_stop, self.limits)
                    _move_into_place(built, entry / "bot")
        return replace(program, folder=entry / "bot")

    def discard(self, digest: str) -> None:
        for entry in self._builds.glob(f"{digest}*"):
            self._remove(entry)

    def _prune(self, is_stale: Callable[[str, int, float], bool]) -> None:
        """`is_stale` takes a digest, how many entries were used later, and the seconds unused."""
        # Killed processes leave these. 0.1.0 also built inside an entry.
        for folder in chain(abandoned(self._work, "*"), abandoned(self._builds, "*/.building-*")):
            remove_tree(folder)
        with suppress(FileNotFoundError):  # Another process is pruning too.
            ages = [(time.time() - path.stat().st_mtime, path) for path in self._builds.glob("*")]
            for newer, (age, entry) in enumerate(sorted(ages)):
                if is_stale(entry.name.split("-")[0], newer, age):
                    self._remove(entry)

    def _entry(self, program: Program) -> Path:
        return self._builds / f"{program.digest}{'' if program.sandbox else '-unsandboxed'}"

    def _remove(self, entry: Path) -> None:
        """It is moved away first, so that half a build is never taken for a whole one."""
        with self._scratch() as away, suppress(FileNotFoundError):
            entry.rename(away)
        _locks.pop(entry, None)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        self._work.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self._work) as folder:
            try:
                yield folder / "sources"
            finally:
                remove_tree(folder)


def _move_into_place(built: Path, target: Path) -> None:
    try:
        built.rename(target)
    except OSError as error:
        if not target.exists():  # If it exists, another process was quicker.
            raise HostFault(f"This machine cannot store a build: {error}.") from None


class UserCache(BuildCache):
    """The cache in the user's own cache folder. It keeps the sources too."""

    def __init__(self) -> None:
        super().__init__(cache_dirs.bots())

    def archive(self, digest: str) -> bytes:
        os.utime(self._archive_path(digest).parent)  # Marks it as used.
        return self._archive_path(digest).read_bytes()

    def can_build(self, program: Program) -> bool:
        """A built bot needs its sources too, since they name its packages."""
        return program.digest is None or self._archive_path(program.digest).exists()

    def add_sources(self, digest: str, archive: bytes) -> None:
        path = self._archive_path(digest)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._scratch() as unfinished:
                unfinished.write_bytes(archive)
                unfinished.replace(path)
        except OSError as error:
            raise CannotStore(f"{path.parent}: {error.strerror}. A bot cannot be stored.") from None
        with suppress(OSError):  # Old entries stay for two days, in case they are still playing.
            self._prune(lambda _, newer, age: age > (30 if newer < _RECENT else 2) * _DAY)

    def _archive_path(self, digest: str) -> Path:
        return self._builds / f"{digest}-sources" / "sources.zip"
