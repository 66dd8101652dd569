"""The schedule of the finals: balanced tables, round by round, and how long they will take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from random import Random

from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Entry, Finals, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.lineup import is_finalist
from ryzykanci_referee.ladder.people.owners import name_key
from ryzykanci_referee.ladder.play.matchmaking import MAX_DEALS
from ryzykanci_referee.ladder.results import runs
from ryzykanci_referee.ladder.results.standings import chosen_versions
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.match.pool import MAX_PROCESSES
from ryzykanci_referee.match.schedule import cycle_length, mixed_rounds
from ryzykanci_referee.text import counted, one_line

GAMES_EACH = 2000
_DECISIONS_A_SEAT, _START_SECONDS, _REFEREE_SECONDS = 29, 0.3, 0.002
_MIN_ROUNDS = 12


@dataclass(frozen=True)
class FinalsRequest:
    """The site stores these fields by name, so that a restart goes on with the finals."""

    games_each: int
    hours: float | None
    new: bool
    last_submission: int | None = None
    """Submissions up to this one are checked first. None means the whole queue."""
    finals_id: int | None = None
    """Set once the schedule is stored."""
    name: str = ""
    """The run to resume, or else the new run's name."""
    trial: bool = False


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
        minutes = max(1, round(60 * self.hours))
        time = f"{self.hours:.1f} hours" if self.hours >= 1 else f"{minutes} min"
        return (
            f"{self.bots} bots, {counted(self.rounds, 'round')}, {self.games:,} games "
            f"({self.games_each:,} each). The remaining games will take about {time}."
        )


def plan_finals(
    session: Session, settings: Settings, request: FinalsRequest, jobs: int
) -> tuple[Finals, Estimate]:
    """The run to resume, or a new one that is not yet stored."""
    budget = Budget(request.games_each, request.hours, jobs)
    if (finals := run_to_resume(session, request)) is None:
        finals = _draw_up(session, settings, budget)
        finals.name, finals.trial = _name(session, request), request.trial
    return finals, _estimate(finals, settings, budget)


def finalists(session: Session) -> list[Version]:
    """Those that a new run would have."""
    return [version for version in chosen_versions(session) if is_finalist(version)]


def run_to_resume(session: Session, request: FinalsRequest) -> Finals | None:
    if request.name.strip():
        run = runs.run_called(session, request.name)
        if run and request.new:
            raise Failed(f"There is a run called {run.name} already. Choose another name.")
        if run and request.trial and not run.trial:
            raise Failed(f"{run.name} is not a trial. Choose another name.")
    else:
        run = None if request.new or request.trial else runs.latest_run(session)
    if run and run is runs.published_run(session):
        raise Failed(f"{run.name} is published, so it cannot be resumed. Start a new run.")
    return run


def _name(session: Session, request: FinalsRequest) -> str:
    taken = {name_key(run.name) for run in runs.all_runs(session)}
    names = (f"{'Trial' if request.trial else 'Finals'} {number}" for number in count(1))
    return one_line(request.name) or next(name for name in names if name_key(name) not in taken)


def _draw_up(session: Session, settings: Settings, budget: Budget) -> Finals:
    """Finals for the versions that are active now. They are not yet added to the session."""
    versions = finalists(session)
    if len(versions) < 2:
        raise Failed("Finals need two bots or more.")
    seats = min(settings.seats, len(versions))
    rounds = mixed_rounds(len(versions), seats, cycle_length(len(versions), seats))
    entries = [Entry(version_id=version.id, version=version) for version in versions]
    finals = Finals(
        started_at=now(), seats=seats, deals=1, tables={"rounds": rounds}, rounds=0, entries=entries
    )
    finals.marks = {
        str(version.id): reason
        for version in chosen_versions(session)
        if (reason := version.bot.disqualified or version.benched)
    }
    # Short matches, so that there are rounds enough for the tables to mix.
    finals.deals = max(
        1, min(MAX_DEALS, budget.games_each // (_MIN_ROUNDS * games_each_round(finals)))
    )
    while (
        finals.deals > 1
        and _MIN_ROUNDS * round_seconds(finals, settings, 1) > budget.seconds * budget.jobs
    ):
        finals.deals -= 1
    return finals


def _estimate(finals: Finals, settings: Settings, budget: Budget) -> Estimate:
    """From the time that each version has taken on the ladder, or else from its full time limit."""
    seconds = round_seconds(finals, settings, 1) / budget.jobs
    first = 0 if finals.rounds else round_seconds(finals, settings, 0) / budget.jobs
    more = max(0, math.ceil(budget.games_each / games_each_round(finals)) - finals.rounds)
    rounds = finals.rounds + int(min(more, max(1, (budget.seconds - first) / seconds)))
    bots, each = len(finals.entries), rounds * games_each_round(finals)
    left = first + (rounds - finals.rounds) * seconds
    return Estimate(bots, rounds, each * bots // finals.seats, each, left / 3600)


def games_each_round(finals: Finals) -> int:
    bots = len(finals.entries)
    return math.lcm(bots, finals.seats) * finals.deals * finals.seats // bots


def round_seconds(finals: Finals, settings: Settings, round: int) -> float:
    kept = len(finals.entries) * finals.seats <= MAX_PROCESSES  # Then each starts only once.
    tables, start = round_tables(finals, round), 0 if kept and round else _START_SECONDS
    return sum(_seconds(table, finals.deals, start, settings) for table in tables)


def _seconds(table: Sequence[Version], deals: int, start: float, settings: Settings) -> float:
    whole_clock = _DECISIONS_A_SEAT * settings.move_ms / 1000
    game = sum(_REFEREE_SECONDS + (v.seconds_a_game if v.games else whole_clock) for v in table)
    return len(table) * (len(table) * start + deals * game)


def round_tables(finals: Finals, round: int) -> list[list[Version]]:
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
