"""A ladder's build cache. The sources are in the database."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sqlalchemy import select

from ryzykanci_referee.bots.build.cache import BuildCache
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.packaging.upload import manifest_of
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.ladder.db.models import Source, Version
from ryzykanci_referee.ladder.ladder import Ladder

_UNUSED_SECONDS = 3600


class LadderBuilds(BuildCache):
    def __init__(self, ladder: Ladder) -> None:
        super().__init__(ladder.folder)
        self._ladder = ladder

    def archive(self, digest: str) -> bytes:
        with self._ladder.reading() as session:
            return session.get_one(Source, digest).archive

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
