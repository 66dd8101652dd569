"""A tournament: a schedule's matches, played side by side and rated in a fixed order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from ryzykanci.rules.chance import derive
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.match.schedule import Fixture, Schedule
from ryzykanci_referee.runs.lanes import Backlog, Lane
from ryzykanci_referee.runs.tally import Tally


@dataclass
class _Cycle:
    """The places of one pass through the tables, kept until they can be rated.

    Many games of one table in a row would skew the ratings, so the tables take turns.
    """

    matches: int
    places: dict[int, tuple[list[str], bytes]] = field(default_factory=dict)
    """By each match's first game: its bots, and their places in game after game."""

    def add(self, match: Match, result: MatchResult) -> None:
        names = [program.name for program in match.programs]
        places = bytes(
            record.result.seats[record.players.index(name)].place
            for record in result.records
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


@dataclass
class Tournament:
    programs: Sequence[Program]
    schedule: Schedule
    seed: int
    game_settings: GameSettings
    tally: Tally
    _cycles: deque[_Cycle] = field(default_factory=deque)
    _running: dict[Future[MatchResult], tuple[Match, _Cycle]] = field(default_factory=dict)
    _lanes: dict[Lane, Future[MatchResult] | None] = field(default_factory=dict)

    def play(
        self,
        executor: Executor,
        should_stop: Callable[[], bool],
        on_progress: Callable[[int], None],
    ) -> None:
        """If it is stopped, or the host fails, the tally still holds the finished games."""
        backlog = Backlog(self._matches())
        try:
            while not should_stop():
                done = wait(self._running, 0.1, FIRST_COMPLETED).done
                self._fill_lanes(executor, backlog)  # First, so that no worker waits for us.
                if not self._running:
                    break
                for future in done:
                    self._take(future)
                on_progress(executor.games_played)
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
                matches.append((fixture, (match, cycle)))
            yield matches

    def _take(self, future: Future[MatchResult]) -> None:
        match, cycle = self._running.pop(future)
        result = future.result()
        for record in result.records:
            self.tally.count(record)
        self.tally.add_logs(result.logs.items())
        cycle.add(match, result)

    def _rate(self, cycle: _Cycle) -> None:
        for names, places in cycle.interleaved():
            self.tally.standings.rate(names, places)
