"""Putting a donor's compiled files into a revision's folder, so that nothing stale is used.

Cargo and make compare times. So every source of the revision is made newer than the compiled
files, except the kit's own files where the donor has them too. Those get the donor's times. All
that the author wrote is therefore compiled again, whatever it reads or includes.
"""

import os
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee.bots.build.reuse.donors import Donor, donors, store
from ryzykanci_referee.bots.build.reuse.revision_copy import RevisionCopy
from ryzykanci_referee.bots.build.reuse.tools import Tool
from ryzykanci_referee.bots.kits import KITS
from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed

_LARGEST_DONOR = 2000 * MB
"""A donor passes on the libraries of its own donor, so without a limit they could grow for ever."""


def build_from_donor(
    tool: Tool,
    revision: RevisionCopy,
    program: Program,
    folder: Path,
    build: Callable[[Program], None],
) -> None:
    """Afterwards the folder keeps only the program, and the rest becomes a donor."""
    program = replace(program, env=program.env | dict(tool.env))
    seeder = _Seeder(tool, revision, folder)
    try:
        seeded = seeder.seed(donors(tool, revision.original(folder), program.run[0]))
        try:
            build(program)
        except Failed:
            if not seeded:
                raise
            seeder.clear()  # The donor may be damaged. Only a build from nothing can tell.
            build(program)
        with suppress(OSError):
            store(tool, folder, {*seeder.kit_files, *seeder.dependency_files})
    finally:
        seeder.clear()


class _Seeder:
    def __init__(self, tool: Tool, revision: RevisionCopy, folder: Path) -> None:
        self._tool, self._folder, self._repository = tool, folder, revision.files
        kit = KITS / tool.language
        names = {path.relative_to(kit) for path in kit.rglob("*") if path.is_file()}
        protocol = {path.relative_to(folder) for path in folder.glob("proto/**/*")}
        self.kit_files = {
            name
            for name in {*self._same_in(kit, names), *protocol, Path("proto")}
            if (folder / name).exists() and not revision.leads_elsewhere(folder / name)
        }
        self.dependency_files = {Path(n) for n in tool.dependency_files if (folder / n).is_file()}

    def seed(self, candidates: Iterable[Donor]) -> bool:
        """Use the best donor that can be read, and say whether there was one."""
        for donor in sorted(candidates, key=self._merit, reverse=True):
            self.clear()
            with suppress(OSError):
                if self._copy_from(donor):
                    return True
        self.clear()
        return False

    def clear(self) -> None:
        for name in self._tool.intermediates:
            path = self._folder / self._tool.output / name
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def _merit(self, donor: Donor) -> tuple[int, int, float]:
        dependencies = self._same_in(donor.folder, self.dependency_files)
        return len(dependencies), len(self._same_in(donor.folder, self.kit_files)), donor.built_at

    def _copy_from(self, donor: Donor) -> bool:
        """False if the donor is of no use, or if it changed meanwhile."""
        tool, folder = self._tool, self._folder
        shared = self._same_in(donor.folder, self.kit_files)

        def listing() -> dict[Path, tuple[int, int]]:
            paths = tool.reusable(donor.folder, self._repository, {folder / n for n in shared})
            infos = ((path, path.stat()) for path in paths if path.is_file())
            return {path: (info.st_size, info.st_mtime_ns) for path, info in infos}

        now, files = self._touch_sources(), listing()
        sizes, times = ([pair[index] for pair in files.values()] for index in (0, 1))
        if not files or sum(sizes) > _LARGEST_DONOR or max(times) >= now:
            return False
        for path in files:
            target = folder / path.relative_to(donor.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            tool.copy(path, target, donor.built_in, folder.resolve())
        # The times are read last, so that an edit made meanwhile counts as newer.
        for name in shared:
            changed_at = donor.changed_at(name)
            os.utime(folder / name, ns=(changed_at, changed_at))
        return listing() == files and self._same_in(donor.folder, shared) == shared

    def _touch_sources(self) -> int:
        """The whole repository's, since a bot may use the files beside it. Returns the time."""
        os.utime(self._repository)
        now = self._repository.stat().st_mtime_ns
        output = self._folder / self._tool.output
        for parent, folders, files in os.walk(self._repository):
            folders[:] = [name for name in folders if Path(parent, name) != output]
            for path in (Path(parent, name) for name in folders + files):
                if not path.is_symlink():
                    os.utime(path, ns=(now, now))
        return now

    def _same_in(self, other: Path, names: set[Path]) -> set[Path]:
        same = set()
        for name in names:
            with suppress(OSError):
                if _contents(other / name) == _contents(self._folder / name):
                    same.add(name)
        return same


def _contents(path: Path) -> bytes | list[str]:
    return sorted(os.listdir(path)) if path.is_dir() else path.read_bytes()
