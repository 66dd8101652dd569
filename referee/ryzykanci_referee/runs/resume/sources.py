"""Whether the bots' files have changed since a run began."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ryzykanci_referee.bots.packaging.build_record import binary_products
from ryzykanci_referee.bots.packaging.imports import files_of
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.bots.program import Program

Digests = dict[str, dict[str, str]]
"""By a bot's name, and then by a file's path in its folder. A bundled bot has no entry."""

_NO_PART_OF_A_BOT = re.compile(r".*\.(log|md|html|lock|resume)|game-[0-9-]+\.json")
_MAYBE_OUTPUT = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".out")


@dataclass
class Changes:
    """Each is like "strategy.py of mybot"."""

    code: list[str] = field(default_factory=list)
    other: list[str] = field(default_factory=list)
    """A bot may read these, but more often they are what the bot or its author saved."""


def source_digests(programs: Sequence[Program]) -> Digests:
    return {
        program.name: {name: _digest(program.folder / name) for name in _sources(program)}
        for program in programs
        if program.folder
    }


def changes_since(earlier: Digests, programs: Sequence[Program]) -> Changes:
    """A new file is no change: only a changed one could use it."""
    changes, seen = Changes(), set()
    for program in programs:
        if (program.name in earlier) != bool(program.folder):
            changes.code.append(f"the code of {program.name}")
        elif program.folder:
            for name, digest in sorted(earlier[program.name].items()):
                if (path := program.folder / name, digest) not in seen and _digest(path) != digest:
                    kind = changes.other if name.endswith(_MAYBE_OUTPUT) else changes.code
                    kind.append(f"{name} of {program.name}")
                seen.add((path, digest))
    return changes


def _sources(program: Program) -> list[str]:
    assert program.folder is not None
    if program.file:
        return [name for name in files_of(program.file) if name.isprintable()]
    return [
        name
        for name in kept_paths(program.folder, binary_products(program.folder))
        if name.isprintable() and not _NO_PART_OF_A_BOT.fullmatch(Path(name).name)
    ]


def _digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""
