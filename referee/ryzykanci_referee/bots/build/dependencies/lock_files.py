"""The lock files that a build wrote. With them, a later build chooses the same versions."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ryzykanci_referee.bots.build.dependencies.missing import missing, only, stock
from ryzykanci_referee.bots.packaging.upload import file_names
from ryzykanci_referee.errors import Failed

_NAMES, _LIMIT = ("Cargo.lock", "package-lock.json"), 1_000_000


def written_by_build(archive: bytes, built: Path) -> dict[str, str]:
    """A build can write anything there, so a file counts only if it names what this host has."""
    locks, uploaded = {}, file_names(archive)
    for path in (built / name for name in _NAMES if name not in uploaded):
        if not path.is_symlink() and path.is_file() and path.stat().st_size <= _LIMIT:
            locks[path.name] = path.read_text("utf-8", "replace").replace("\0", "")
    if not locks:
        return {}
    own = only(stock(), "cargo", "npm")
    try:
        return {} if missing(with_locks(archive, locks), own) else locks
    except Failed:
        return {}


def with_locks(archive: bytes, locks: Mapping[str, str]) -> bytes:
    if not locks:
        return archive
    packed = io.BytesIO(archive)
    with zipfile.ZipFile(packed, "a") as files:
        for name, text in locks.items():
            files.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()
