"""Toolchains that were installed with snap."""

import re
from pathlib import Path

from ryzykanci_referee.bots.sandbox.mounts.view import View

_DESCRIPTION = "meta/snap.yaml"
_BASE = re.compile(rb"^base: *([a-z0-9-]+)", re.MULTILINE)


def is_snap(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def path_of(name: str) -> str:
    """Where a snap's programs expect their files. It stays valid when the snap is updated."""
    return f"/snap/{name}/current"


def name_of(program: Path) -> str | None:
    """The snap that a command in /snap/bin starts. An alias is a link to `NAME.COMMAND`."""
    if program.resolve().name != "snap":
        return None
    target = program.readlink() if program.is_symlink() else program
    return (program if target.name == "snap" else target).name.partition(".")[0]


def base_view(folder: Path) -> View:
    """A snap's programs load the C library of another snap, its base."""
    if not is_snap(folder):
        return View()
    named = _BASE.search((folder / _DESCRIPTION).read_bytes())
    name = named[1].decode() if named else "core"
    base = folder.resolve().parent.parent / name / "current"
    return View(mounts={path_of(name): base} if base.is_dir() else {})
