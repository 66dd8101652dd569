"""Playing a planned match on an executor."""

import secrets

from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.executors.executor import BuildFailed, Executor
from ryzykanci_referee.ladder.bots.builds import stored_program
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.match.match import Match, MatchResult


class NoLongerBuilds(Failed):
    """A version that was accepted no longer builds, as when a toolchain has been removed."""

    def __init__(self, entrant: Entrant, cause: str) -> None:
        super().__init__(f"{entrant.label} no longer builds on this host. {cause}")
        self.entrant = entrant


def play_planned(ladder: Ladder, planned: PlannedMatch, executor: Executor) -> MatchResult:
    """On new deals. The result is complete, or this raises Stopped, HostFault or NoLongerBuilds."""
    entrants = dict(zip(planned.version_ids, planned.entrants, strict=True))
    programs = tuple(stored_program(ladder, e.digest, name) for name, e in entrants.items())
    seed, game_settings = secrets.randbits(128), planned.settings.game_settings
    match = Match(programs, seed, planned.deals, game_settings, keep_replays=True)
    try:
        result = executor.submit(match).result()
    except BuildFailed as failure:
        raise NoLongerBuilds(entrants[failure.name], str(failure)) from None
    except Failed as failure:  # It was built here once, so the Dask workers lack something.
        raise HostFault(str(failure).partition("\n")[0]) from None
    if not result.whole:
        raise Stopped
    return result
