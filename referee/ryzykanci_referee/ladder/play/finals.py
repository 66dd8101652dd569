"""Playing the finals. `ladder finals` and the site both do it with FinalsPlanner."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.models import Finals, Kind, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.finals_schedule import (
    Budget,
    FinalsRequest,
    games_each_round,
    plan_finals,
    round_seconds,
    round_tables,
)
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.results import ratings, runs
from ryzykanci_referee.ladder.settings import Settings


class FinalsPlanner(Planner):
    """Waits for the queue, stores the schedule, and then plays the tables that are missing.

    At least one round is played. After that, a round starts only if it fits in the time left.
    """

    def __init__(
        self, ladder: Ladder, request: FinalsRequest, jobs: int, report: Callable[[str], None]
    ) -> None:
        self.request = request
        self._ladder, self._report = ladder, report
        self._budget = Budget(request.games_each, request.hours, jobs)
        self._started: float | None = None
        self._last_round = 0
        """The latest that has been begun."""
        self._games_stored = 0

    def next(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        if self.request.finals_id is None:
            self._begin(session)
            return None  # This session cannot see what was stored just now.
        self._started = self._started or time.monotonic()
        finals = session.get_one(Finals, self.request.finals_id)
        taken = {planned.finals for planned in running}
        for round, number, table in self._missing(session, finals):
            if (finals.id, round, number) in taken:
                continue
            if round > self._last_round and not self._has_time(finals, settings, running):
                return None
            self._last_round = max(self._last_round, round)
            kind = Kind.FINALS if round else Kind.YARDSTICKS
            entrants = tuple(map(Entrant.of, table))
            return PlannedMatch(entrants, finals.deals, settings, kind, (finals.id, round, number))
        return None

    def count(self, planned: PlannedMatch) -> None:
        if planned.finals and planned.finals[0] == self.request.finals_id:
            self._games_stored += planned.games

    def is_done(self, session: Session) -> bool:
        return self._started is not None

    def finish(self, session: Session) -> None:
        """Call it when the run has ended by itself, and was not stopped."""
        runs.finish(session.get_one(Finals, self.request.finals_id))

    def store_schedule(self, session: Session) -> tuple[FinalsRequest, list[str]]:
        """Returns the request with its `finals_id`, and lines for the log."""
        finals, guess = plan_finals(session, self._ladder.settings, self.request, self._budget.jobs)
        lines = [f"{finals.name}: {guess}"]
        finals.games_each, finals.hours = self.request.games_each, self.request.hours
        session.add(finals)
        session.flush()
        ratings.rate_whole_rounds(session, finals)  # One may have ended while it was published.
        return replace(self.request, finals_id=finals.id), lines

    def _begin(self, session: Session) -> None:
        last = self.request.last_submission
        if any(last is None or number <= last for number in submissions.waiting(session)):
            self.state = "The finals will begin when the waiting submissions have been checked."
            return
        with self._ladder.writing() as writing:
            request, lines = self.store_schedule(writing)
        self.request, self.state = request, ""  # Not before: the commit may fail.
        for line in lines:
            self._report(line)

    def _missing(
        self, session: Session, finals: Finals
    ) -> Iterator[tuple[int, int, list[Version]]]:
        last = math.ceil(self._budget.games_each / games_each_round(finals))
        for round in (0, *range(finals.rounds + 1, last + 1)):
            played = ratings.tables_played(session, finals, round)
            for number, table in enumerate(round_tables(finals, round)):
                if number not in played:
                    yield round, number, table

    def _has_time(
        self, finals: Finals, settings: Settings, running: Sequence[PlannedMatch]
    ) -> bool:
        if self._last_round == 0 or self._started is None:
            return True
        spent = time.monotonic() - self._started
        games = games_each_round(finals) * len(finals.entries) / finals.seats
        if self._games_stored:
            needed = (games + sum(f.games for f in running) / 2) * spent / self._games_stored
        else:
            needed = (1 + len(running)) * round_seconds(finals, settings, 1) / self._budget.jobs
        return spent + needed <= self._budget.seconds
