"""What a run sets out to do. A resumed run must have the same plan."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES, binary_products
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.text import one_line, some_of

_NOT_CODE = (".log", ".md", ".html", ".resume", ".lock")
Digests = dict[str, dict[str, str]]
"""By a bot's name, and then by a file's path in its folder."""


@dataclass
class Plan:
    command: str
    bots: list[str]
    flags: dict[str, str]
    """Those that affect the result."""
    seed: str | None
    """None for any. A plan that is stored always has one."""
    release: str = field(default_factory=lambda: version("ryzykanci"))
    files: Digests = field(default_factory=dict)

    def difference(self, earlier: "Plan") -> str | None:
        """In words, without its files."""
        if earlier.command != self.command:
            return f"it was begun by `{earlier.command}`"
        if earlier.release != self.release:
            return f"it was begun by release {earlier.release}, and this is {self.release}"
        if earlier.bots != self.bots:
            return f"its bots were {some_of(earlier.bots)}, in that order"
        for flag, value in self.flags.items():
            if (was := earlier.flags.get(flag, "")) != value:
                return f"its {flag} was {was or 'not given'}, and now it is {value or 'not given'}"
        if self.seed not in (None, earlier.seed):
            return f"its --seed was {earlier.seed}"
        return None


def source_digests(programs: Sequence[Program]) -> Digests:
    return {
        program.name: {name: _digest(program.folder / name) for name in _sources(program)}
        for program in programs
        if program.folder
    }


def changed_files(programs: Sequence[Program], earlier: Digests) -> list[str]:
    """Like "strategy.py of mybot". A new file is no change: only a changed one could use it."""
    return [
        one_line(f"{name} of {program.name}")
        for program in programs
        for name, digest in earlier.get(program.name, {}).items()
        if program.folder is None or _digest(program.folder / name) != digest
    ]


def _sources(program: Program) -> list[str]:
    assert program.folder is not None
    if program.file:
        return [program.file.name]
    left_out, names = binary_products(program.folder), []
    for parent, folders, files in os.walk(program.folder):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(program.folder).parts)
        folders[:] = [f for f in folders if f not in NOT_SOURCES and prefix + f not in left_out]
        names += [
            prefix + name
            for name in files
            if not (name.endswith(_NOT_CODE) or name.startswith("game-") or name in NOT_SOURCES)
            and prefix + name not in left_out
            and name.isprintable()
        ]
    return names


def _digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""
