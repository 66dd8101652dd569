"""The finals: new ratings from a balanced schedule, round by round."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Entry, Finals, Kind, Rated, StoredMatch, Version
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.matchmaking import MAX_DEALS
from ryzykanci_referee.ladder.play.pairing import Planner
from ryzykanci_referee.ladder.results import ratings
from ryzykanci_referee.ladder.results.standings import active_versions
from ryzykanci_referee.ladder.settings import Settings, now
from ryzykanci_referee.match.schedule import cycle_length, mixed_rounds
from ryzykanci_referee.text import counted

GAMES_EACH = 2000
_DECISIONS_A_SEAT, _START_SECONDS, _REFEREE_SECONDS = 29, 0.3, 0.002
_MIN_ROUNDS = 12


@dataclass(frozen=True)
class Budget:
    games_each: int
    hours: float | None
    jobs: int

    @property
    def seconds(self) -> float:
        return 3600 * self.hours if self.hours else math.inf


@dataclass(frozen=True)
class Estimate:
    bots: int
    rounds: int
    games: int
    games_each: int
    hours: float
    """For what is still to be played."""

    def __str__(self) -> str:
        time = (
            f"{self.hours:.1f} hours"
            if self.hours >= 1
            else f"{max(1, round(60 * self.hours))} min"
        )
        return (
            f"{self.bots} bots, {counted(self.rounds, 'round')}, {self.games:,} games "
            f"({self.games_each:,} each). What is left will take about {time}."
        )


def draw_up(session: Session, settings: Settings, budget: Budget) -> Finals:
    """Finals for the versions that are active now. They are not yet added to the session."""
    versions = active_versions(session)
    if len(versions) < 2:
        raise Failed("Finals need two bots or more.")
    seats = min(settings.seats, len(versions))
    rounds = mixed_rounds(len(versions), seats, cycle_length(len(versions), seats))
    entries = [Entry(version_id=version.id, version=version) for version in versions]
    finals = Finals(
        started_at=now(), seats=seats, deals=1, tables={"rounds": rounds}, rounds=0, entries=entries
    )
    # Short matches, so that there are rounds enough for the tables to mix.
    finals.deals = max(
        1, min(MAX_DEALS, budget.games_each // (_MIN_ROUNDS * _games_each_round(finals)))
    )
    while (
        finals.deals > 1
        and _MIN_ROUNDS * _round_seconds(finals, settings, 1) > budget.seconds * budget.jobs
    ):
        finals.deals -= 1
    return finals


def estimate(finals: Finals, settings: Settings, budget: Budget) -> Estimate:
    """From the time that each version has taken on the ladder, or else from its whole clock."""
    seconds = _round_seconds(finals, settings, 1) / budget.jobs
    first = 0 if finals.rounds else _round_seconds(finals, settings, 0) / budget.jobs
    more = max(0, math.ceil(budget.games_each / _games_each_round(finals)) - finals.rounds)
    rounds = finals.rounds + int(min(more, max(1, (budget.seconds - first) / seconds)))
    bots, each = len(finals.entries), rounds * _games_each_round(finals)
    left = first + (rounds - finals.rounds) * seconds
    return Estimate(bots, rounds, each * bots // finals.seats, each, left / 3600)


def _games_each_round(finals: Finals) -> int:
    bots = len(finals.entries)
    return math.lcm(bots, finals.seats) * finals.deals * finals.seats // bots


def _round_seconds(finals: Finals, settings: Settings, round: int) -> float:
    return sum(_seconds(table, finals.deals, settings) for table in _tables(finals, round))


def _seconds(table: Sequence[Version], deals: int, settings: Settings) -> float:
    whole_clock = _DECISIONS_A_SEAT * settings.move_ms / 1000
    game = sum(_REFEREE_SECONDS + (v.seconds_a_game if v.games else whole_clock) for v in table)
    return len(table) * (len(table) * _START_SECONDS + deals * game)


def _tables(finals: Finals, round: int) -> list[list[Version]]:
    if round == 0:
        return _yardstick_tables(finals)
    cycle, index = divmod(round - 1, len(finals.tables["rounds"]))
    versions = [entry.version for entry in finals.entries]
    Random(cycle).shuffle(versions)  # Each cycle brings other tables.
    return [[versions[bot] for bot in table] for table in finals.tables["rounds"][index]]


def _yardstick_tables(finals: Finals) -> list[list[Version]]:
    """Every entrant meets every yardstick, however large the field is."""
    versions = [entry.version for entry in finals.entries]
    yardsticks = [version for version in versions if version.bot.owner_id is None]
    room = finals.seats - 1
    return [
        [version, *yardsticks[start : start + room]]
        for version in versions
        if version not in yardsticks
        for start in range(0, len(yardsticks), room)
    ]


class FinalsPlanner(Planner):
    """Plays whatever is missing of the rounds, and starts none that would not fit in the budget."""

    def __init__(self, finals_id: int, budget: Budget) -> None:
        self._id, self._budget = finals_id, budget
        self._started = time.monotonic()
        self._last_round = 0
        """The latest that has been begun."""
        self._games_stored = 0

    def next(
        self, session: Session, settings: Settings, running: Sequence[PlannedMatch]
    ) -> PlannedMatch | None:
        finals = session.get_one(Finals, self._id)
        taken = {planned.finals for planned in running}
        for round, number, table in self._missing(session, finals):
            if (self._id, round, number) in taken:
                continue
            if round > self._last_round and not self._has_time(finals, settings, running):
                return None
            self._last_round = max(self._last_round, round)
            kind, entrants = (
                Kind.FINALS if round else Kind.YARDSTICKS,
                tuple(map(Entrant.of, table)),
            )
            return PlannedMatch(entrants, finals.deals, settings, kind, (self._id, round, number))
        return None

    def count(self, planned: PlannedMatch) -> None:
        self._games_stored += planned.games

    def stored(self, session: Session, planned: PlannedMatch) -> None:
        finals = session.get_one(Finals, self._id)
        entries: dict[int, Rated] = {entry.version_id: entry for entry in finals.entries}
        while len(self._played(session, finals.rounds + 1)) == len(finals.tables["rounds"][0]):
            finals.rounds += 1
            ledger = ratings.Ledger(session, entries)
            ledger.add(ratings.round_games(session, finals, finals.rounds))
            ledger.write(entries)

    def is_done(self, session: Session) -> bool:
        return True

    def _missing(
        self, session: Session, finals: Finals
    ) -> Iterator[tuple[int, int, list[Version]]]:
        last = math.ceil(self._budget.games_each / _games_each_round(finals))
        for round in (0, *range(finals.rounds + 1, last + 1)):
            played = self._played(session, round)
            for number, table in enumerate(_tables(finals, round)):
                if number not in played:
                    yield round, number, table

    def _played(self, session: Session, round: int) -> set[int | None]:
        query = select(StoredMatch.table_number).filter_by(finals_id=self._id, round=round)
        return set(session.scalars(query))

    def _has_time(
        self, finals: Finals, settings: Settings, running: Sequence[PlannedMatch]
    ) -> bool:
        if self._last_round == 0:
            return True  # Every run plays one round at least.
        spent = time.monotonic() - self._started
        games = _games_each_round(finals) * len(finals.entries) / finals.seats
        if self._games_stored:
            needed = (games + sum(f.games for f in running) / 2) * spent / self._games_stored
        else:
            needed = (1 + len(running)) * _round_seconds(finals, settings, 1) / self._budget.jobs
        return spent + needed <= self._budget.seconds
