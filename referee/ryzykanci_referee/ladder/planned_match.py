"""A match between stored versions: what is to be played, and playing it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.ladder.bots.builds import built, unbuilt
from ryzykanci_referee.ladder.db.models import Kind, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.match.match import Match, MatchResult


@dataclass(frozen=True)
class Entrant:
    version_id: int
    digest: str
    label: str

    @classmethod
    def of(cls, version: Version) -> "Entrant":
        return cls(version.id, version.digest, version.bot.label)


@dataclass(frozen=True)
class PlannedMatch:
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


class NoLongerBuilds(Failed):
    """A version that was accepted no longer builds, as when a toolchain has gone."""

    def __init__(self, entrant: Entrant, cause: str) -> None:
        super().__init__(f"{entrant.label} no longer builds on this host. {cause}")
        self.entrant = entrant


def play_planned(
    ladder: Ladder, planned: PlannedMatch, executor: Executor, should_stop: Callable[[], bool]
) -> MatchResult:
    """On fresh deals. The result is whole, or this raises Stopped, HostFault or NoLongerBuilds."""
    entrants = zip(planned.entrants, planned.version_ids, strict=True)
    programs = tuple(_program(ladder, entrant, name, should_stop) for entrant, name in entrants)
    seed, game_settings = secrets.randbits(128), planned.settings.game_settings
    try:
        result = executor.submit(
            Match(programs, seed, planned.deals, game_settings, keep_replays=True)
        ).result()
    except Failed as failure:  # It was built here once, so the workers lack something.
        raise HostFault(str(failure).partition("\n")[0]) from None
    if not result.whole:
        raise Stopped
    return result


def _program(
    ladder: Ladder, entrant: Entrant, name: str, should_stop: Callable[[], bool]
) -> Program:
    if ladder.scheduler:
        return unbuilt(ladder, entrant.digest, name)
    try:
        return built(ladder, entrant.digest, name, should_stop)
    except Failed as failure:
        raise NoLongerBuilds(entrant, str(failure)) from None
