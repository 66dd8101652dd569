"""Bots built from their uploads, as a ladder builds them, and kept by digest on this machine."""

import os
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.run import build_copy, remove_tree
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.packaging.upload import pack, unpack
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import HostFault

_KEPT, _DAY = 20, 86_400
_ARCHIVE = "sources.zip"
_building: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class NotKept(HostFault):
    pass


def packed(program: Program, sandbox: Sandbox | None) -> Program:
    """With its sources in place of its folder, so that any machine can build it."""
    source = program.file or program.folder
    if source is None:
        return replace(program, sandbox=sandbox)
    upload = pack(source, sandbox.limits if sandbox else Limits())
    return replace(
        upload.program,
        name=program.name,
        sandbox=sandbox,
        digest=upload.digest,
        sources=lambda: upload.archive,
    )


def sandboxed(
    program: Program,
    sandbox: Sandbox,
    while_building: Callable[[], AbstractContextManager[object]] = nullcontext,
    afresh: bool = False,
) -> Program:
    """Ready to run. `afresh` builds it even if that was done before. Raises Failed or HostFault."""
    program = packed(program, sandbox)
    is_built = program.digest and _folder(program).exists()
    with while_building() if program.build and (afresh or not is_built) else nullcontext():
        if afresh and is_built:
            with tempfile.TemporaryDirectory(prefix="ryzykanci-") as parent:
                _build(program, Path(parent, "result"), lambda: False)
        return built(program)


def can_build(program: Program) -> bool:
    """Without its `sources`."""
    return not program.digest or _folder(program).exists() or _kept(program.digest).exists()


def keep_sources(digest: str, archive: bytes) -> None:
    path = _kept(digest)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{os.getpid()}.part")
        unfinished.write_bytes(archive)
        unfinished.replace(path)
    except OSError as error:
        raise NotKept(f"{path.parent}: {error.strerror}. It cannot keep a bot.") from None


def built(program: Program, should_stop: Callable[[], bool] = lambda: False) -> Program:
    """A packed program, ready to run. Raises Failed, HostFault or Stopped."""
    if not program.digest:
        return program
    folder = _folder(program)
    with _building[folder]:
        if not folder.exists():
            _build(program, folder, should_stop)
            with suppress(OSError):
                _prune()
    with suppress(OSError):
        os.utime(folder)
    return replace(program, folder=folder, digest="", sources=None)


def _folder(program: Program) -> Path:
    return cache_dirs.builds() / (program.digest + ("" if program.sandbox else "-unsandboxed"))


def _kept(digest: str) -> Path:
    return cache_dirs.builds() / f"{digest}-sources" / _ARCHIVE


def _build(program: Program, target: Path, should_stop: Callable[[], bool]) -> None:
    archive = program.sources() if program.sources else _kept(program.digest).read_bytes()
    with tempfile.TemporaryDirectory(prefix="ryzykanci-") as parent:
        unpack(archive, sources := Path(parent, "sources"))
        build_copy(replace(program, folder=sources), target, Log(), should_stop)


def _prune() -> None:
    """The latest stay for a month. The rest stay for two days, in case they are playing."""
    ages = sorted(
        (time.time() - path.stat().st_mtime, path) for path in cache_dirs.builds().iterdir()
    )
    for place, (age, path) in enumerate(ages):
        if age > (30 if place < _KEPT else 2) * _DAY:
            doomed = path.rename(path.with_name(f".old-{os.getpid()}-{place}"))
            remove_tree(doomed)
