"""Which files in a folder are sources and which are build products, and whether they changed."""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ryzykanci_referee.bots.packaging.left_out import ALWAYS_LEFT_OUT, STATE_FOLDER, kept_paths
from ryzykanci_referee.bots.program import Program

_RECORD = Path(STATE_FOLDER, "build.json")
NOT_SOURCES = ALWAYS_LEFT_OUT | {"target"}
"""For copies of a kit. In an author's folder, `target` may be a source."""


@dataclass
class _LastBuild:
    command: str = ""
    sources: dict[str, str] = field(default_factory=dict)
    """Their digests when it began, so that an edit made during a build is not missed."""
    products: list[str] = field(default_factory=list)
    """What builds have made here."""
    rewritten: list[str] = field(default_factory=list)
    """Sources that changed while it ran. One that changes twice in a row is a product."""


class BuildRecord:
    """A folder as it is before a build."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last = _read(folder)
        self._sources = _digests(folder, self._last.products)
        self._entries = set(os.listdir(folder))

    def is_up_to_date(self, program: Program) -> bool:
        return (
            (self._last.command, self._last.sources) == (program.build, self._sources)
            and all(os.path.lexists(self._folder / product) for product in self._last.products)
            and not self._lacks(Path(program.run[0]))
        )

    def begin(self) -> None:
        """Before the build. If it is killed, its products must not pass for the last build's."""
        self._write(replace(self._last, command=""))

    def save(self, command: str) -> None:
        """After the build. `command` is empty if it failed."""
        folder, sources, last = self._folder, self._sources, self._last
        after = _digests(folder, last.products)
        rewritten = {name for name in sources if after.get(name) != sources[name]}
        # A new folder is a product as a whole, so that a build directory is never read.
        entries = set(os.listdir(folder)) - self._entries
        made = entries | {n for n in after if n not in sources and n.split("/")[0] not in entries}
        made |= {*last.products, *rewritten.intersection(last.rewritten)}
        record = _LastBuild(
            command=command,
            sources={name: digest for name, digest in sources.items() if name not in made},
            products=sorted(name for name in made if os.path.lexists(folder / name)),
            rewritten=sorted(rewritten),
        )
        self._write(record)

    def _write(self, record: _LastBuild) -> None:
        (self._folder / _RECORD).write_text(json.dumps(asdict(record)))

    def _lacks(self, path: Path) -> bool:
        """A folder is one product, so nothing else would notice that build/bot is gone."""
        in_a_product = any(parent.as_posix() in self._last.products for parent in path.parents)
        names = (f"{self._folder / path}{end}" for end in ("", ".exe"))
        return in_a_product and not any(map(os.path.exists, names))


def binary_products(folder: Path) -> set[str]:
    """The folders and binary files that builds have made here. Text may be a lock file."""

    def is_text(path: Path) -> bool:
        with path.open("rb") as file:
            return b"\0" not in file.read(1024)

    products = _read(folder).products
    return {name for name in products if not ((folder / name).is_file() and is_text(folder / name))}


def _read(folder: Path) -> _LastBuild:
    try:
        return _LastBuild(**json.loads((folder / _RECORD).read_text()))
    except (OSError, ValueError, TypeError):
        return _LastBuild()


def _digests(folder: Path, products: list[str]) -> dict[str, str]:
    digests = {}
    for name in kept_paths(folder, products):
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
