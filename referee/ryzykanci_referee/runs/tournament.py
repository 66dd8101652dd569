"""A tournament: a schedule's matches, played side by side and rated in a fixed order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from itertools import chain

from ryzykanci.rules.chance import derive
from ryzykanci_bots import QUICK
from ryzykanci_referee.bots.program import Program, bundled
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.match.schedule import Fixture, Schedule
from ryzykanci_referee.runs.lanes import Backlog, Lane
from ryzykanci_referee.runs.naming import find_bots, named_apart
from ryzykanci_referee.runs.options import USUAL_SEATS, RunOptions, check_seats
from ryzykanci_referee.runs.parallel import ParallelRun
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.resume.journal import without_replay
from ryzykanci_referee.runs.run import ShouldStop
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted

GAMES_FOR_EACH_BOT = 600


@dataclass
class _Cycle:
    """The places of one pass through the tables, kept until they can be rated.

    Many games of one table in a row would skew the ratings, so the tables take turns.
    """

    matches: int
    places: dict[int, tuple[list[str], bytes]] = field(default_factory=dict)
    """By each match's first game: its bots, and their places in game after game."""

    def add(self, match: Match, records: Sequence[Record]) -> None:
        names = [program.name for program in match.programs]
        places = bytes(
            record.result.seats[record.players.index(name)].place
            for record in records
            for name in names
        )
        self.places[match.first_game] = names, places

    def interleaved(self) -> Iterator[tuple[list[str], bytes]]:
        tables = [self.places[first] for first in sorted(self.places)]
        seats = len(tables[0][0]) if tables else 1
        for start in range(0, max((len(places) for _, places in tables), default=0), seats):
            for names, places in tables:
                if start < len(places):
                    yield names, places[start : start + seats]


class Tournament(ParallelRun):
    command = "tournament"

    def __init__(
        self,
        bots: Sequence[str],
        seats: int | None,
        games: int | None,
        options: RunOptions,
        reporter: Reporter,
    ) -> None:
        if seats is not None:
            check_seats(seats)
        programs = _field(bots, seats)
        seats = seats or min(USUAL_SEATS, len(programs))
        self.schedule = schedule = Schedule.of(
            len(programs), seats, games or GAMES_FOR_EACH_BOT * len(programs) // seats
        )
        flags: dict[str, object] = {"--seats": seats, "--games": schedule.games}
        tally = Tally([program.name for program in programs], games_per_deal=seats)
        super().__init__(programs, flags, tally, schedule.games, options, reporter)
        self._cycles: deque[_Cycle] = deque()
        self._running: dict[Future[MatchResult], tuple[Match, _Cycle]] = {}
        self._lanes: dict[Lane, Future[MatchResult] | None] = {}

    def _description(self) -> str:
        schedule = self.schedule
        return f"{schedule.bots} bots, {schedule.seats} seats, {schedule.games:,} games"

    def _play(
        self, executor: Executor, should_stop: ShouldStop, on_progress: Callable[[], None]
    ) -> None:
        try:
            cycles, begun = self._matches(), []
            while self.journal.has_more and (matches := next(cycles, None)) is not None:
                begun.append(matches)
            backlog = Backlog(filter(None, chain(begun, cycles)))
            while not should_stop():
                done = wait(self._running, 0.1, FIRST_COMPLETED).done
                self._fill_lanes(executor, backlog)  # First, so that no worker waits for us.
                if not self._running:
                    break
                for future in done:
                    self._take(future)
                on_progress()
                while self._cycles and len(self._cycles[0].places) == self._cycles[0].matches:
                    self._rate(self._cycles.popleft())
            executor.stop()
            for future in list(self._running):
                self._take(future)
        finally:
            executor.stop()
            while self._cycles:
                self._rate(self._cycles.popleft())

    def _fill_lanes(self, executor: Executor, backlog: Backlog[tuple[Match, _Cycle]]) -> None:
        while len(self._lanes) < executor.jobs:
            self._lanes[Lane()] = None
        for lane, future in list(self._lanes.items())[: executor.jobs]:
            if (future is None or future.done()) and (upcoming := backlog.take(lane)):
                self._lanes[lane] = begun = executor.submit(upcoming[0])
                self._running[begun] = upcoming

    def _matches(self) -> Iterator[list[tuple[Fixture, tuple[Match, _Cycle]]]]:
        """Cycle by cycle. Those that the journal has are counted, and left out."""
        first_game = 1
        for fixtures in self.schedule.cycles():
            cycle, matches = _Cycle(len(fixtures)), []
            self._cycles.append(cycle)
            for fixture in fixtures:
                match = Match(
                    programs=tuple(self.programs[bot] for bot in fixture.table),
                    seed=derive(self.seed, "match", first_game),
                    deals=fixture.deals,
                    game_settings=self.game_settings,
                    first_game=first_game,
                    keep_replays=self.tally.replays is not None,
                )
                first_game += match.games
                if records := self.journal.take(str(match.first_game)):
                    self._count(match, cycle, records)
                else:
                    matches.append((fixture, (match, cycle)))
            yield matches

    def _take(self, future: Future[MatchResult]) -> None:
        match, cycle = self._running.pop(future)
        result = future.result()
        self.tally.add_logs(result.logs.items())
        self._count(match, cycle, result.records)
        if result.whole:
            self.journal.add(str(match.first_game), list(map(without_replay, result.records)))

    def _count(self, match: Match, cycle: _Cycle, records: Sequence[Record]) -> None:
        for record in records:
            self.tally.count(record)
        cycle.add(match, records)

    def _rate(self, cycle: _Cycle) -> None:
        for names, places in cycle.interleaved():
            self.tally.standings.rate(names, places)


def _field(bots: Sequence[str], seats: int | None) -> list[Program]:
    if bots:
        programs = find_bots(bots)
    else:
        names = (QUICK * 2)[: max(len(QUICK), seats or 0)]
        programs = named_apart([bundled(name) for name in names])
    if len(programs) < (seats or 2):
        advice = (
            "Lower --seats, or add bots" if len(programs) > 1 else "Add another, such as greedy"
        )
        raise BadInput(
            f"{counted(len(programs), 'bot')} cannot fill {seats or 2} seats. "
            f"{advice}; one bot may be given twice."
        )
    return programs
