"""Running a bot without a sandbox, but with only the files and packages that a ladder gives it."""

import json
import os
import re
import shutil
import site
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from ryzykanci_referee.bots.build.dependencies.missing import Package
from ryzykanci_referee.bots.packaging.imports import PROVIDED_MODULES
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.bots.packaging.upload import Upload, unpack
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.check.upload.terms import Terms
from ryzykanci_referee.errors import HostFault

_GUARD = Path(__file__).with_name("python_guard.py")


class Rehearsal:
    """A bot with no build runs from a copy of its upload. Building a copy would take too long."""

    def __init__(
        self, built: Program, upload: Upload, packages: list[Package], terms: Terms, scratch: Path
    ) -> None:
        assert built.folder is not None
        self._sources, self._scratch = built.folder, scratch
        self.is_a_copy = not built.build
        self.folder = (scratch / "bot" if self.is_a_copy else built.folder).resolve()
        self.program = replace(built, folder=self.folder)
        try:
            if self.is_a_copy:
                unpack(upload.archive, self.folder)
            if built.runs_python:
                self._guard(scratch / "guard", packages, terms)
        except OSError as error:
            raise HostFault(
                f"This machine cannot make a temporary copy of a bot: {error}."
            ) from None
        self._files = self._snapshot()

    def without_traces(self, text: str) -> str:
        """The bot's output, as if it had run in the author's folder and with no guard."""
        guard = re.escape(str(self._scratch / "guard"))
        text = re.sub(rf'  File "{guard}.*\n(    .*\n)*', "", text)
        for escaped in (lambda path: path.replace("\\", "\\\\"), str):
            text = text.replace(escaped(str(self.folder)), escaped(str(self._sources)))
        return text

    def take_changes(self) -> list[str]:
        """The files in its folder that have changed since the last call."""
        before, self._files = self._files, self._snapshot()
        return sorted({path for path, _ in before.items() ^ self._files.items()})

    def _snapshot(self) -> dict[str, tuple[int, int]]:
        files = {}
        for path in kept_paths(self.folder):
            with suppress(OSError):
                info = (self.folder / path).lstat()
                files[path] = info.st_size, info.st_mtime_ns
        return files

    def _guard(self, folder: Path, packages: list[Package], terms: Terms) -> None:
        wanted = [(p.name, p.features) for p in packages if p.registry == "pip"]
        wanted += [(name, ()) for name in terms.importable]
        ours = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
        env = self.program.env
        own = env["PYTHONPATH"].split(os.pathsep) if "PYTHONPATH" in env else ours
        added = [str(self.folder / entry) for entry in own if entry not in ours]
        wanted += [(each.name, ()) for each in distributions(path=added) if each.name]
        rules = {
            "hidden": [*site.getsitepackages(), site.getusersitepackages(), *ours],
            "allowed": sorted(PROVIDED_MODULES | _modules_of(wanted, [*added, *sys.path])),
            "folder": str(self.folder),
            "read_only": terms.sandboxed,
        }
        folder.mkdir()
        shutil.copyfile(_GUARD, folder / "sitecustomize.py")
        (folder / "guard.json").write_text(json.dumps(rules))
        path = os.pathsep.join([str(folder), *own])
        self.program = replace(self.program, env=env | {"PYTHONPATH": path})


def _modules_of(wanted: Iterable[tuple[str, tuple[str, ...]]], path: list[str]) -> set[str]:
    """Of these packages with their extras, and of all that they need, where they are installed."""
    modules: set[str] = set()
    todo = list(wanted)
    for name, extras in todo:  # The list grows.
        package = next(iter(distributions(name=name, path=path)), None)
        if package is None:
            continue
        with suppress(InvalidRequirement):
            modules |= {file.parts[0].partition(".")[0] for file in package.files or ()}
            for needed in map(Requirement, package.requires or ()):
                marker, entry = needed.marker, (needed.name, tuple(sorted(needed.extras)))
                applies = not marker or any(marker.evaluate({"extra": e}) for e in ("", *extras))
                if applies and entry not in todo:
                    todo.append(entry)
    return modules
