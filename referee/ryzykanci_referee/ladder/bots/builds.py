"""A ladder's build cache. The sources are in the database."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sqlalchemy import select, update

from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.bots.build.dependencies import lock_files
from ryzykanci_referee.bots.build.dependencies.fetch.download import Watch
from ryzykanci_referee.bots.build.dependencies.python_libraries import with_pins
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.packaging.upload import manifest_of
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.ladder.db.models import Source, Version
from ryzykanci_referee.ladder.ladder import Ladder

_UNUSED_SECONDS = 3600


class LadderBuilds(BuildCache):
    def __init__(self, ladder: Ladder) -> None:
        super().__init__(ladder.folder)
        self._ladder = ladder

    def archive(self, digest: str) -> bytes:
        """With the lock files of its first build, so that every build has the same versions."""
        with self._ladder.reading() as session:
            source = session.get_one(Source, digest)
            return lock_files.with_locks(source.archive, source.locks or {})

    def pins(self, digest: str) -> list[str]:
        with self._ladder.reading() as session:
            return (session.scalar(select(Source.pins).filter_by(digest=digest)) or "").split()

    def build(
        self,
        program: Program,
        should_stop: Callable[[], bool] = lambda: False,
        log: Log | None = None,
    ) -> Program:
        if program.digest is None or program.folder:
            return program
        watch = Watch(self._ladder.settings.download_mb, should_stop)
        ready = super().build(
            with_pins(program, self.pins(program.digest), watch), should_stop, log
        )
        if ready.folder and program.sandbox and program.build:
            self._keep_locks(program.digest, ready.folder)
        return ready

    def _keep_locks(self, digest: str, built: Path) -> None:
        unlocked = (Source.digest == digest) & Source.locks.is_(None)
        with self._ladder.reading() as session:
            archive = session.scalar(select(Source.archive).where(unlocked))
        if archive is not None:
            locks = lock_files.written_by_build(archive, built)
            with self._ladder.writing() as session:
                session.execute(update(Source).where(unlocked).values(locks=locks))

    @property
    def limits(self) -> Limits:
        return self._ladder.settings.limits

    def prune(self) -> None:
        """Remove the builds of inactive versions that have not been used for an hour."""
        with self._ladder.reading() as session:
            active = set(session.scalars(select(Version.digest).where(Version.active)))
        self._prune(lambda digest, _, age: age > _UNUSED_SECONDS and digest not in active)


def stored_program(ladder: Ladder, digest: str, name: str) -> Program:
    """Not yet built. Its manifest comes from the database, where the bot cannot change it."""
    program = parse_manifest(_manifest(ladder, digest), Path(MANIFEST), name)
    return replace(program, name=name, sandbox=ladder.sandbox, digest=digest)


@lru_cache(maxsize=2048)
def _manifest(ladder: Ladder, digest: str) -> str:
    return manifest_of(LadderBuilds(ladder).archive(digest))
