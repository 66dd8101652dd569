"""Built bots, by digest. They are a cache: any of them can be made again from the database."""

import os
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import psutil
from sqlalchemy import select

from ryzykanci_referee.bots.build.run import build_copy, remove_tree
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.packaging.upload import manifest_of, unpack
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.ladder.db.models import Source, Version
from ryzykanci_referee.ladder.ladder import Ladder

_UNUSED_SECONDS = 3600
_building: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def built(
    ladder: Ladder,
    digest: str,
    name: str,
    should_stop: Callable[[], bool] = lambda: False,
    log: Log | None = None,
) -> Program:
    """Ready to run. Raises Failed if it does not build."""
    folder = ladder.folder / "builds" / (digest if ladder.sandboxed else f"{digest}-unsandboxed")
    # The manifest lies beside the build, where the bot cannot change it.
    manifest = folder / MANIFEST
    with _building[folder]:
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        if not (folder / "bot").is_dir():
            archive = _archive(ladder, digest)
            with _scratch(ladder) as sources:
                (sources.parent / MANIFEST).write_text(manifest_of(archive), "utf-8")
                (sources.parent / MANIFEST).replace(manifest)
                unpack(archive, sources)
                program = _program(ladder, manifest, name, sources)
                build_copy(
                    program, folder / "bot", log or Log(), should_stop, ladder.settings.limits
                )
    return _program(ladder, manifest, name, folder / "bot")


def unbuilt(ladder: Ladder, digest: str, name: str) -> Program:
    """With its sources, for whichever machine is to build it."""
    program = parse_manifest(_manifest(ladder, digest), Path(MANIFEST), name)
    sources = partial(_archive, ladder, digest)
    return replace(program, name=name, sandbox=ladder.sandbox, digest=digest, sources=sources)


@lru_cache(maxsize=2048)
def _manifest(ladder: Ladder, digest: str) -> str:
    return manifest_of(_archive(ladder, digest))


def _archive(ladder: Ladder, digest: str) -> bytes:
    with ladder.reading() as session:
        return session.get_one(Source, digest).archive


def _program(ladder: Ladder, manifest: Path, name: str, folder: Path) -> Program:
    program = parse_manifest(manifest.read_text("utf-8"), Path(MANIFEST), name)
    return replace(program, name=name, folder=folder, sandbox=ladder.sandbox)


@contextmanager
def _scratch(ladder: Ladder) -> Iterator[Path]:
    (ladder.folder / "work").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{os.getpid()}-", dir=ladder.folder / "work"))
    try:
        yield folder / "sources"
    finally:
        remove_tree(folder)


def discard(ladder: Ladder, digest: str) -> None:
    for folder in (ladder.folder / "builds").glob(f"{digest}*"):
        _remove_build(ladder, folder)


def sweep(ladder: Ladder) -> None:
    """Remove what killed processes left, and builds that nothing has used for an hour."""
    for folder in (ladder.folder / "work").glob("[0-9]*-*"):
        if not psutil.pid_exists(int(folder.name.split("-")[0])):
            remove_tree(folder)
    with ladder.reading() as session:
        active = set(session.scalars(select(Version.digest).where(Version.active)))
    for folder in (ladder.folder / "builds").glob("*"):
        with suppress(FileNotFoundError):
            unused = time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if unused and folder.name.split("-")[0] not in active:
                _remove_build(ladder, folder)


def _remove_build(ladder: Ladder, folder: Path) -> None:
    """It is moved away first, so that no half of a build is ever taken for a whole one."""
    with _scratch(ladder) as away, suppress(FileNotFoundError):
        folder.rename(away)
    _building.pop(folder, None)
