"""Playing a planned match on an executor."""

import secrets

from ryzykanci_referee.errors import Failed, HostFault, Stopped
from ryzykanci_referee.executors.executor import BuildFailed, Executor
from ryzykanci_referee.ladder.bots.builds import stored_program
from ryzykanci_referee.ladder.db.models import Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.match.match import Match, MatchResult


class NoLongerBuilds(Failed):
    """A version that was accepted no longer builds, as when a toolchain has been removed."""

    def __init__(self, entrant: Entrant, cause: str) -> None:
        super().__init__(f"{entrant.label} no longer builds on this host. {cause}")
        self.entrant = entrant


class BotDeleted(Failed):
    """The match failed, and one of its bots was deleted after it was planned."""


def play_planned(ladder: Ladder, planned: PlannedMatch, executor: Executor) -> MatchResult:
    """On new deals. The result is complete.

    Otherwise this raises Stopped, HostFault, NoLongerBuilds or BotDeleted.
    """
    try:
        return _play(ladder, planned, executor)
    except Exception:
        with ladder.reading() as session:
            # Deleting an account is the only thing that changes a version's sources.
            if any(
                session.get_one(Version, entrant.version_id).digest != entrant.digest
                for entrant in planned.entrants
            ):
                raise BotDeleted("The owner of one of the bots has deleted it.") from None
        raise


def _play(ladder: Ladder, planned: PlannedMatch, executor: Executor) -> MatchResult:
    entrants = dict(zip(planned.version_ids, planned.entrants, strict=True))
    programs = tuple(stored_program(ladder, e.digest, name) for name, e in entrants.items())
    seed, game_settings = secrets.randbits(128), planned.settings.game_settings
    match = Match(programs, seed, planned.deals, game_settings, keep_replays=True)
    try:
        with ladder.naming_full_disks():
            result = executor.submit(match).result()
    except BuildFailed as failure:
        ladder.check_room()
        raise NoLongerBuilds(entrants[failure.name], str(failure)) from None
    except Failed as failure:  # It was built here once, so the Dask workers lack something.
        raise HostFault(str(failure).partition("\n")[0]) from None
    if not result.whole:
        raise Stopped
    if not ladder.sandboxed and any(record.forfeits for record in result.records):
        ladder.check_room()  # Without a sandbox, bots write to the host's disks.
    return result
