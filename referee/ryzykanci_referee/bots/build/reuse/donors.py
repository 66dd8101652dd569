"""Donors: the folders whose compiled files a revision can start from.

One is the author's working folder, which is only read. The others are what the latest revisions'
builds left behind. They never change once they are stored.
"""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.reuse.tools import Tool

_KEPT = 2
"""For each tool. A Rust donor takes hundreds of megabytes."""
_BUILT_IN = "built-in"


@dataclass(frozen=True)
class Donor:
    folder: Path
    built_in: Path
    built_at: float

    def changed_at(self, name: Path) -> int:
        """The time, in nanoseconds, after which this source has had its present contents."""
        info = (self.folder / name).stat()
        if self.folder != self.built_in:
            return info.st_mtime_ns
        # `mv` and `cp -p` put a file or a folder in place with its old mtime, but a new ctime.
        parents = [(self.folder / parent).stat() for parent in name.parents[:-1]]
        moved = [p.st_ctime_ns for p in parents if p.st_ctime_ns > p.st_mtime_ns]
        return max(info.st_mtime_ns, info.st_ctime_ns, *moved)


def donors(tool: Tool, working_folder: Path, program: str) -> Iterator[Donor]:
    for ending in ("", ".exe"):
        with suppress(OSError):
            built_at = (working_folder / (program + ending)).stat().st_mtime
            yield Donor(working_folder, working_folder, built_at)
    yield from _stored(tool)


def store(tool: Tool, folder: Path, sources: Iterable[Path]) -> None:
    """Move a finished build's intermediate files away, with a copy of these sources."""
    parent = cache_dirs.revisions()
    with tempfile.TemporaryDirectory(prefix=".new-", dir=parent) as scratch:
        new = Path(scratch, "donor")
        (new / tool.output).mkdir(parents=True)
        for name in tool.intermediates:
            with suppress(FileNotFoundError):
                (folder / tool.output / name).rename(new / tool.output / name)
        for source in sorted(sources, reverse=True):  # A folder gets its time after its files.
            (new / source).parent.mkdir(parents=True, exist_ok=True)
            copy = shutil.copystat if (folder / source).is_dir() else shutil.copy2
            copy(folder / source, new / source)
        (new / _BUILT_IN).write_bytes(bytes(folder))
        new.rename(parent / f"compiled-{tool.language}-{os.urandom(8).hex()}")
        for old in sorted(_stored(tool), key=lambda donor: -donor.built_at)[_KEPT:]:
            with suppress(FileNotFoundError):  # Another build was quicker.
                old.folder.rename(Path(scratch, old.folder.name))


def _stored(tool: Tool) -> Iterator[Donor]:
    for note in cache_dirs.revisions().glob(f"compiled-{tool.language}-*/{_BUILT_IN}"):
        with suppress(OSError):
            yield Donor(note.parent, Path(os.fsdecode(note.read_bytes())), note.stat().st_mtime)
