"""A match between stored versions: what is to be played, and playing it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.errors import Failed, Stopped
from ryzykanci_referee.ladder.builds import built
from ryzykanci_referee.ladder.models import Kind, Version
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.ladder.store import Ladder
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.match.pool import Pool


@dataclass(frozen=True)
class Entrant:
    version_id: int
    digest: str
    label: str

    @classmethod
    def of(cls, version: Version) -> "Entrant":
        return cls(version.id, version.digest, version.bot.label)


@dataclass(frozen=True)
class Fixture:
    entrants: tuple[Entrant, ...]
    deals: int
    settings: Settings
    kind: Kind = Kind.LADDER
    finals: tuple[int, int, int] | None = None
    """The finals' id, the round and the table."""

    @property
    def games(self) -> int:
        return self.deals * len(self.entrants)

    @property
    def version_ids(self) -> dict[str, int]:
        """By the name that each plays under."""
        names = unique_names([entrant.label for entrant in self.entrants])
        return {name: e.version_id for name, e in zip(names, self.entrants, strict=True)}


class Unbuildable(Failed):
    """A version that was accepted no longer builds, as when a toolchain has gone."""

    def __init__(self, entrant: Entrant, cause: str) -> None:
        super().__init__(f"{entrant.label} no longer builds on this host. {cause}")
        self.entrant = entrant


def play_fixture(
    ladder: Ladder, fixture: Fixture, pool: Pool, should_stop: Callable[[], bool]
) -> MatchResult:
    """On fresh deals. The result is whole, or this raises Stopped, HostFault or Unbuildable."""
    programs = []
    for name, entrant in zip(fixture.version_ids, fixture.entrants, strict=True):
        try:
            programs.append(built(ladder, entrant.digest, name, should_stop))
        except Failed as failure:
            raise Unbuildable(entrant, str(failure)) from None
    seed, terms = secrets.randbits(128), fixture.settings.terms
    result = pool.submit(
        Match(tuple(programs), seed, fixture.deals, terms, keep_replays=True)
    ).result()
    if not result.whole:
        raise Stopped
    return result
