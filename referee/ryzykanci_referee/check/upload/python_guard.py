"""Makes a Python bot at home fail where it would on a ladder. This is no protection from it.

`check` copies this file to the bot's PYTHONPATH as sitecustomize.py, with guard.json beside it.
"""

import errno
import json
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR


def _hide_packages(hidden: set[str], allowed: set[str]) -> None:
    """Only the `allowed` modules are found in the `hidden` folders."""

    class Finder(PathFinder):
        @classmethod
        def find_spec(
            cls, fullname: str, path: Sequence[str] | None = None, target: Any = None
        ) -> ModuleSpec | None:
            if path is None and fullname not in allowed:
                path = [entry for entry in sys.path if os.path.normcase(entry) not in hidden]
            return super().find_spec(fullname, path, target)

    sys.meta_path[:] = [Finder if finder is PathFinder else finder for finder in sys.meta_path]


def _guard_files(folder: str, read_only: bool) -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.mkdir") or isinstance(arguments[0], int):
            return
        written = os.fsdecode(arguments[0])
        path = os.path.abspath(written)
        if not path.startswith(folder + os.sep) or "__pycache__" in path:
            return
        writes = arguments[2] & _WRITING if event == "open" else not os.path.exists(path)
        if writes and read_only:
            raise OSError(errno.EROFS, "Read-only file system", written)
        if event == "open" and os.path.exists(path) and _is_misspelt(folder, path):
            raise FileNotFoundError(errno.ENOENT, "No such file or directory", written)

    sys.addaudithook(audit)


def _is_misspelt(folder: str, path: str) -> bool:
    """Windows and macOS ignore letter case. An upload has its accents composed."""
    from unicodedata import normalize

    parent, name = os.path.split(path)
    if parent == os.path.dirname(folder):
        return False
    names = os.listdir(parent)
    is_there = name in names or name in (normalize("NFC", other) for other in names)
    return not is_there or _is_misspelt(folder, parent)


if __name__ == "sitecustomize":
    with open(os.path.join(os.path.dirname(__file__), "guard.json"), "rb") as _file:
        _rules = json.load(_file)
    _hide_packages(set(map(os.path.normcase, _rules["hidden"])), set(_rules["allowed"]))
    _guard_files(_rules["folder"], _rules["read_only"])
