"""A bot's sources in one form, however they were packed: a plain zip with bot.toml at its top."""

import errno
import hashlib
import io
import json
import os
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from ryzykanci_referee.bots.limits import MB, Limits
from ryzykanci_referee.bots.packaging import archive
from ryzykanci_referee.bots.packaging.archive import BadArchive, Entry
from ryzykanci_referee.bots.packaging.build_record import binary_products
from ryzykanci_referee.bots.packaging.imports import files_of
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.packaging.misplaced import misplaced_manifest
from ryzykanci_referee.bots.packaging.parameter_table import with_defaults
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput, Failed, HostFault
from ryzykanci_referee.files import TOML_LIMIT, decode

_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
    OverflowError,
    RecursionError,
)
_HOST_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_CHUNK = 1 << 16
_Spans = dict[str, tuple[int, int]]
"""The start and the size of each file in the spool, a temporary file."""


@dataclass(frozen=True)
class Upload:
    program: Program
    """With no folder."""
    digest: str
    """Of its files' names and contents."""
    archive: bytes


def pack(path: Path, limits: Limits, shown: str | None = None) -> Upload:
    """From a folder, a .py file, a .zip or a .tar.gz.

    `shown` is the name of a file that was received. Without it, a .py file brings the modules
    beside it that it imports.

    Raises BadInput if there is no such file, Failed if it is refused, and HostFault if this machine
    cannot pack it.
    """
    is_script = not shown and path.suffix.lower() == ".py" and os.path.isfile(path)
    shown = shown or str(path)
    if not os.path.exists(path):
        raise BadInput(f"{shown}: there is no such file or folder. Check the path.")
    if path.name.lower() == MANIFEST:
        path = path.parent
    try:
        return _pack(path, limits, shown, is_script)
    except OSError as error:
        raise HostFault(
            f"This machine cannot pack a bot in its temporary folder: {error.strerror}."
        ) from None


def _pack(path: Path, limits: Limits, shown: str, is_script: bool) -> Upload:
    """An OSError that it raises is not the upload's fault."""
    name = Path(os.path.abspath(path if path.is_dir() else shown)).name
    with ExitStack() as stack:
        spool = stack.enter_context(tempfile.TemporaryFile())
        try:
            if is_script:
                files = [archive.lone_file(own, path.parent / own) for own in files_of(path)]
                return _repack(
                    _spool(files, spool, limits), spool, "", shown, limits, files[0].name
                )
            spans = _spool(_entries(path, name, limits, stack), spool, limits)
            return _repack(spans, spool, name if path.is_dir() else _stem(name), shown, limits)
        except BadArchive as error:
            raise Failed(f"{shown}: {error}") from None
        except _DAMAGE as error:
            if getattr(error, "errno", None) in _HOST_ERRORS:
                raise
            cause = getattr(error, "strerror", None) or error
            raise Failed(f"{shown}: it cannot be read ({cause}). Pack it again.") from None


def with_values_as_defaults(upload: Upload, values: dict[str, str]) -> Upload:
    """So that a ladder runs it as BOT:NAME=VALUE runs at home. The values must be checked."""
    manifest = with_defaults(manifest_of(upload.archive), Path(MANIFEST), values)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(upload.archive)) as old, zipfile.ZipFile(packed, "w") as new:
        for info in old.infolist():
            new.writestr(info, manifest if info.filename == MANIFEST else old.read(info))
    program = parse_manifest(manifest, Path(MANIFEST), upload.program.name)
    return Upload(program, digest_of(packed.getvalue()), packed.getvalue())


def unpack(data: bytes, folder: Path) -> None:
    """Unpack an Upload's archive. Every file is made executable: Windows has no such flag."""
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        files.extractall(folder)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)


def file_names(data: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        return files.namelist()


def manifest_of(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        return files.read(MANIFEST).decode()


def lone_script(data: bytes) -> bytes | None:
    """The code of a bot that was sent as one .py file. Its digest depends on that file's name."""
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        others = [name for name in files.namelist() if name != MANIFEST]
        if len(others) == 1 and files.read(MANIFEST).decode() == _manifest_for(others[0]):
            return files.read(others[0])
    return None


def digest_of(data: bytes) -> str:
    digest = hashlib.sha256()
    with zipfile.ZipFile(io.BytesIO(data)) as files:
        for info in files.infolist():
            digest.update(f"{info.filename}\0{info.file_size}\0".encode())
            with files.open(info) as file:
                while chunk := file.read(_CHUNK):
                    digest.update(chunk)
    return digest.hexdigest()


def _stem(name: str) -> str:
    return Path(name[:-3] if name.lower().endswith(".tar.gz") else name).stem


def _entries(path: Path, name: str, limits: Limits, stack: ExitStack) -> Iterable[Entry]:
    if path.is_dir():
        return archive.folder_entries(path, binary_products(path))
    if path.stat().st_size > limits.packed_mb * MB:
        raise BadArchive(_too_large_packed(limits))
    if name.lower().endswith(".py"):
        return [archive.lone_file(name, path)]
    file = stack.enter_context(path.open("rb"))
    magic = file.read(2)
    file.seek(0)
    if magic == b"PK":
        return archive.zip_entries(stack.enter_context(zipfile.ZipFile(file)))
    if magic == b"\x1f\x8b":
        return archive.tar_entries(file, limits)
    raise BadArchive("it is not a folder, a .py file, a .zip or a .tar.gz. Give one of those.")


def _too_large_packed(limits: Limits) -> str:
    return f"it is larger than the limit of {limits.packed_mb} MB packed. Leave out large files."


def _spool(entries: Iterable[Entry], spool: IO[bytes], limits: Limits) -> _Spans:
    """Copy the files out one after another. A link becomes a copy of what it points to."""
    spans: _Spans = {}
    links: dict[str, str] = {}
    for entry in entries:
        if len(spans) + len(links) >= limits.files:
            raise BadArchive(archive.too_many(limits))
        if spool.tell() + entry.size > limits.unpacked_mb * MB:
            raise BadArchive(archive.too_large(limits))
        if entry.name in spans or entry.name in links or not entry.name:
            raise BadArchive(f"it holds {entry.name or 'its own folder'} twice. Pack it again.")
        if entry.link is not None:
            links[entry.name] = entry.link
        elif file := entry.open():
            start = spool.tell()
            with file:
                shutil.copyfileobj(file, spool, _CHUNK)
            spans[entry.name] = start, spool.tell() - start
    for name, target in links.items():
        if target not in spans:
            raise BadArchive(f"the link {name} points to no file in it. Put a copy there.")
    spans |= {name: spans[target] for name, target in links.items()}
    if sum(size for _, size in spans.values()) > limits.unpacked_mb * MB:
        raise BadArchive(archive.too_large(limits))
    for name in spans:
        for parent in Path(name).parents:
            if parent.as_posix() in spans:
                raise BadArchive(f"{parent} is both a file and a folder. Pack it again.")
    return spans


def _repack(
    spans: _Spans, spool: IO[bytes], name: str, shown: str, limits: Limits, script: str = ""
) -> Upload:
    while len(tops := {path.split("/")[0] for path in spans}) == 1 and not tops & spans.keys():
        name = tops.pop()  # One folder wraps everything.
        spans = {path.removeprefix(f"{name}/"): span for path, span in spans.items()}
    read = partial(_read, spool)
    manifests = sorted((path for path in spans if path.lower() == MANIFEST), reverse=True)
    if manifests:
        if spans[manifests[0]][1] > TOML_LIMIT:
            raise BadArchive(f"its {MANIFEST} is larger than {TOML_LIMIT:,} bytes. Shorten it.")
        manifest = decode(read(spans.pop(manifests[0])))
    elif script := script or _only_script(spans):
        name = Path(script).stem
        manifest = _manifest_for(script)
    else:
        advice = misplaced_manifest(spans) or 'Add one, with a line like: run = "python bot.py"'
        raise BadArchive(f"it has no {MANIFEST} at its top. {advice}")
    try:
        program = parse_manifest(manifest, Path(shown, MANIFEST), name)
    except BadInput as error:
        raise Failed(str(error)) from None

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        files.writestr(zipfile.ZipInfo(MANIFEST), manifest)
        for path in sorted(spans):
            content = _with_unix_lines(path, read(spans[path]))
            files.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
            if packed.tell() > limits.packed_mb * MB:
                raise BadArchive(_too_large_packed(limits))
    data = packed.getvalue()
    return Upload(program, digest_of(data), data)


def _manifest_for(script: str) -> str:
    return f"run = {json.dumps(['python', f'./{script}'], ensure_ascii=False)}\n"


def _only_script(paths: Collection[str]) -> str:
    """The one .py file, if it is at the top and no file was meant to be the manifest."""
    scripts = [path for path in paths if path.lower().endswith(".py")]
    meant = any(path.lower().endswith((f"/{MANIFEST}", f"{MANIFEST}.txt")) for path in paths)
    return scripts[0] if len(scripts) == 1 and "/" not in scripts[0] and not meant else ""


def _read(spool: IO[bytes], span: tuple[int, int]) -> bytes:
    spool.seek(span[0])
    return spool.read(span[1])


def _with_unix_lines(path: str, data: bytes) -> bytes:
    """A script that was saved with CRLF or a BOM would not run."""
    plain = data.removeprefix(b"\xef\xbb\xbf")
    script = plain.startswith(b"#!") or path.lower().endswith((".sh", "makefile"))
    return plain.replace(b"\r\n", b"\n") if script and b"\0" not in data else data
