"""Writing down how each match ended: first in the database, and then in the log."""

from ryzykanci_referee.executors.executor import TRIES
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.db.models import Kind, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.planned_match import PlannedMatch
from ryzykanci_referee.ladder.play.matches import NoLongerBuilds
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.play.reports import Report
from ryzykanci_referee.ladder.results import storing
from ryzykanci_referee.match.match import MatchResult
from ryzykanci_referee.text import counted


class Recorder:
    def __init__(self, ladder: Ladder, planner: Planner, report: Report) -> None:
        self._ladder, self._planner, self._report = ladder, planner, report

    def store(self, planned: PlannedMatch, result: MatchResult) -> None:
        """It tries TRIES times, unless there is an Outage. After that, call it again."""
        for tries_left in reversed(range(TRIES)):
            try:
                lines = self._commit(planned, result)
                break
            except Exception as error:
                if isinstance(error, Outage) or not tries_left:
                    raise
        for line in lines:
            self._report(line)

    def _commit(self, planned: PlannedMatch, result: MatchResult) -> list[str]:
        """Returns the lines for the log."""
        with self._ladder.writing() as session:
            versions = [session.get_one(Version, e.version_id) for e in planned.entrants]
            playing = [version for version in versions if not version.benched]
            match = storing.store_match(session, planned, result, self._ladder.sandboxed)
            self._planner.stored(session, planned, match.id)
            # The names of now: an account may have been deleted during the match.
            players = ", ".join(version.bot.label for version in versions)
            return [f"Match {match.id}: {counted(planned.games, 'game')} of {players}"] + [
                f"Benched: {version.bot.label} version {version.number}. {version.benched}"
                for version in playing
                if version.benched
            ]

    def count_build_failure(self, planned: PlannedMatch, error: NoLongerBuilds) -> None:
        """It did build once, so it is benched only after three consecutive failures."""
        self._report(str(error))
        if planned.kind is not Kind.LADDER:
            return
        with self._ladder.writing() as session:
            version = session.get_one(Version, error.entrant.version_id)
            version.build_failures += 1
            if version.build_failures >= TRIES:
                owners.bench(version, "It no longer builds on this host.")
        if version.benched:
            self._report(f"Benched: {error.entrant.label}. {version.benched}")

    def set_aside(self, planned: PlannedMatch, cause: str) -> None:
        """It is reported even if the database cannot take it."""
        players = ", ".join(planned.version_ids)
        line = f"The host failed a match, and no bot is blamed: {players}. {cause}"
        try:
            with self._ladder.writing() as session:
                flagged = [v.bot.label for v in storing.set_aside(session, planned, cause)]
            if flagged:
                line += f" These bots were in several failed matches: {', '.join(flagged)}."
        finally:
            self._report(line)
