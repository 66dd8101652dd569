"""Listing the files of a folder, a .zip or a .tar.gz from an untrusted source."""

import gzip
import os
import posixpath
import re
import stat
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from ryzykanci_referee.bots.limits import MB, Limits
from ryzykanci_referee.bots.packaging.left_out import kept_paths, left_out_among

_DEPTH_LIMIT, _PATH_LIMIT, _NAME_LIMIT = 40, 1000, 255
_SLACK = 5
"""Counting the files that are left out, an archive may be this many times the limits."""


class BadArchive(Exception):
    """The cause and the fix, without the archive's name."""


@dataclass(frozen=True)
class Entry:
    name: str
    """Relative, with forward slashes."""
    size: int = 0
    open: Callable[[], IO[bytes] | None] = lambda: None
    link: str | None = None
    """For a link, the name of its target."""


def folder_entries(folder: Path, products: Collection[str]) -> Iterator[Entry]:
    for name in kept_paths(folder, products, strict=True):
        path = folder / name
        if path.is_symlink():
            target = os.path.relpath(os.path.realpath(path), os.path.realpath(path.parent))
            yield _link(_safe(name), target)
        elif path.is_file():
            yield lone_file(name, path)


def lone_file(name: str, path: Path) -> Entry:
    return Entry(_safe(name), path.stat().st_size, lambda: path.open("rb"))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    names = [_safe(_zip_name(info)) for info in archive.infolist()]
    left_out = left_out_among(names)
    for name, info in zip(names, archive.infolist(), strict=True):
        if info.filename.endswith(("/", "\\")) or left_out(name):
            continue
        if info.flag_bits & 1:
            raise BadArchive("it has a password. Pack it without one.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BadArchive("it is compressed in an unusual way. Pack it as an ordinary .zip.")
        if stat.S_ISLNK(info.external_attr >> 16):
            with archive.open(info) as file:
                yield _link(name, file.read(_PATH_LIMIT).decode(errors="replace"))
        else:
            yield Entry(name, info.file_size, partial(archive.open, info))


def tar_entries(file: IO[bytes], limits: Limits) -> Iterator[Entry]:
    """Each must be read before the next is asked for."""
    stream: Any = _SmallReads(gzip.GzipFile(fileobj=file))
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        members = []
        for count, info in enumerate(archive):
            members.append((_safe(info.name), info))
            if info.offset_data + info.size > _SLACK * limits.unpacked_mb * MB:
                raise BadArchive(too_large(limits))
            if count > _SLACK * limits.files:
                raise BadArchive(too_many(limits))
            info.pax_headers = {}  # The archive keeps every header that it has read.
        left_out = left_out_among(name for name, _ in members)
        for name, info in members:
            if info.isdir() or left_out(name):
                continue
            if info.issym():
                yield _link(name, info.linkname)
            elif info.islnk():
                yield Entry(name, link=_safe(info.linkname))
            elif info.isfile():
                yield Entry(name, info.size, partial(archive.extractfile, info))
            else:
                raise BadArchive(f"{name} is a device or a pipe. Remove it.")


def too_large(limits: Limits) -> str:
    return f"it unpacks to more than the limit of {limits.unpacked_mb} MB. Leave out large files."


def too_many(limits: Limits) -> str:
    return f"it has more than the limit of {limits.files:,} files. Leave out what a build can make."


class _SmallReads:
    """tarfile reads a long header whole, whatever length it claims."""

    def __init__(self, file: gzip.GzipFile) -> None:
        self._file, self.seek, self.tell = file, file.seek, file.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= MB:
            raise BadArchive("it has an overlong header. Pack it again.")
        return self._file.read(size)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS still means UTF-8, and Polish Windows its DOS code page."""
    if not info.flag_bits & 0x800:
        with suppress(UnicodeEncodeError):
            data = info.filename.encode("cp437")
            try:
                return data.decode()
            except UnicodeDecodeError:
                return data.decode("cp852")
    return info.filename


def _safe(spelled: str) -> str:
    name = unicodedata.normalize("NFC", spelled.replace("\\", "/"))
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or ".." in parts or re.match("[A-Za-z]:", name):
        raise BadArchive(f"the path {spelled[:200]} leads out of it. Pack the bot's folder alone.")
    if re.search("[\0\ud800-\udfff]", name):
        raise BadArchive(f"the name {spelled[:200]!r} is not valid text. Rename that file.")
    longest = max((len(part.encode()) for part in parts), default=0)
    if len(parts) > _DEPTH_LIMIT or len(name.encode()) > _PATH_LIMIT or longest > _NAME_LIMIT:
        raise BadArchive(f"the path {spelled[:200]}… is too long. Shorten it.")
    return "/".join(parts)


def _link(name: str, target: str) -> Entry:
    path = posixpath.normpath(posixpath.join(posixpath.dirname(name), target.replace("\\", "/")))
    if path.startswith(("/", "../")) or path == "..":
        raise BadArchive(f"the link {name} leads out of it. Put a copy of the file there.")
    return Entry(name, link=unicodedata.normalize("NFC", path))
