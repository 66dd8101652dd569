"""An upload's files, which come from an untrusted source."""

import io
import json
import posixpath
import tomllib
import zipfile
from collections.abc import Callable
from typing import Any

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.files import decode
from ryzykanci_referee.text import one_line

MAX_ENTRIES = 2000
_FILE_LIMIT, _TOTAL_LIMIT = 2_000_000, 8_000_000
COMPARISON = 500
"""Comparing a version with a range takes as long as reading about this many bytes."""


class Sources:
    def __init__(self, archive: bytes) -> None:
        self._files = zipfile.ZipFile(io.BytesIO(archive))
        self._bytes_read = self._entries = 0
        self.names = frozenset(self._files.namelist())

    def text(self, name: str, limit: int = _FILE_LIMIT) -> str:
        """Empty if there is no such file."""
        if name not in self.names:
            return ""
        size = self._files.getinfo(name).file_size
        if size > limit:
            raise Failed(f"{name}: larger than the limit of {limit:,} bytes. Shorten it.")
        self.count_work(size)
        return decode(self._files.read(name))

    def count_work(self, size: int) -> None:
        """In bytes read. Call it too for what is read again, so that the time has a bound."""
        self._bytes_read += size
        if self._bytes_read > _TOTAL_LIMIT:
            raise Failed(
                "Its lists of packages are too large or too tangled: reading them takes more than "
                f"the limit of {_TOTAL_LIMIT:,} bytes."
            )

    def count_entry(self) -> None:
        """Call it for each entry of a list, so that an endless list is refused quickly."""
        self._entries += 1
        if self._entries > MAX_ENTRIES:
            raise Failed(f"It lists more than the limit of {MAX_ENTRIES:,} packages. Use fewer.")

    def toml(self, name: str) -> dict[str, Any]:
        # tomllib's time grows with the square of a dotted key's length.
        text = self.text(name)
        if any(line.count(".") > 200 for line in text.split("\n")):
            return {}
        return _parsed(tomllib.loads, text)

    def json(self, name: str) -> dict[str, Any]:
        return _parsed(json.loads, self.text(name))


def _parsed(loads: Callable[[str], object], text: str) -> dict[str, Any]:
    """A damaged file names nothing. The build explains the damage better than we could."""
    try:
        return table(loads(text))
    except (ValueError, RecursionError):
        return {}


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def inside(file: str, name: str, path: str) -> str:
    """Where a path dependency of this file is, from the top of the upload."""
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(file), path.replace("\\", "/")))
    if joined.split("/")[0] in ("", "..", "~") or ":" in joined:
        raise refusal(file, name, "is a path outside the bot's folder. Copy it into the folder.")
    return joined


def refusal(file: str, requirement: object, reason: str) -> Failed:
    return Failed(f"{one_line(file)}: {one_line(str(requirement))[:200]} {reason}")


NOT_BY_NAME = "comes from a URL or from git. Packages are fetched only by name, from the registry."
NOT_A_PACKAGE = "is not a valid name and version of a package. Check its spelling."
