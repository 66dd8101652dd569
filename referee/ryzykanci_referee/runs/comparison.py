"""A comparison: NEW and OLD play the same deals from the same seats, until the test can tell."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.rating.sequential import SequentialTest, Verdict
from ryzykanci_referee.runs.tally import Tally

NEW, OLD = 0, 1
WORST_KEPT = 3
_FIRST_DEALS, _MOST_GAMES = 2, 4096
_THINKING_SHARE = 3
"""A batch should play for this many times as long as its processes take to start."""


@dataclass(frozen=True)
class Design:
    """How each deal is played. NEW, OLD and then the field's bots are numbered from 0."""

    seatings: tuple[tuple[int, ...], ...]
    """In pairs: one with NEW, and the same with NEW and OLD exchanged."""

    @classmethod
    def of(cls, seats: int, field_size: int) -> "Design":
        if not field_size:
            tables = [[seat % 2 for seat in range(seats)]]
        else:
            tables = []
            # A field too large for one table takes turns.
            turns = field_size if field_size >= seats else 1
            for index in range(math.lcm(seats, turns)):
                others = [2 + (index % turns + n) % field_size for n in range(seats - 1)]
                line, shift = [NEW, *others], -index % seats
                tables.append(line[shift:] + line[:shift])
        exchanged = {NEW: OLD, OLD: NEW}
        pairs = [(table, [exchanged.get(bot, bot) for bot in table]) for table in tables]
        return cls(tuple(tuple(seating) for pair in pairs for seating in pair))

    @property
    def games(self) -> int:
        return len(self.seatings)

    @property
    def seats_held(self) -> int:
        """By NEW in one deal, and as many by OLD."""
        return sum(seating.count(NEW) for seating in self.seatings)

    @property
    def bound(self) -> float:
        """The largest difference in one deal: NEW wins all its games, and OLD none."""
        return sum(NEW in seating for seating in self.seatings) / self.seats_held

    def lead(self, records: Sequence[Record], first: int = 0) -> tuple[int, int]:
        """NEW's wins and points minus OLD's, in games from that seating on."""
        wins = points = 0
        for seating, record in zip(self.seatings[first:], records, strict=False):
            for seat, bot in enumerate(seating):
                sign = (bot == NEW) - (bot == OLD)
                wins += sign * (record.result.winner == seat)
                points += sign * record.result.seats[seat].score
        return wins, points


@dataclass(frozen=True, order=True)
class BadDeal:
    wins: int
    points: int
    """NEW's minus OLD's, like `wins`."""
    number: int
    games: Sequence[Record] = field(compare=False)
    """The pair of its games in which NEW fell furthest short."""


@dataclass
class Comparison:
    """Deals are counted one by one and in order, so batches and jobs never change the outcome."""

    programs: Sequence[Program]
    design: Design
    test: SequentialTest
    seed: int
    game_settings: GameSettings
    tally: Tally
    worst: list[BadDeal] = field(default_factory=list)
    _deals_begun = 0
    _thinking = 1e-6  # Seconds. Bots that do not start take none.
    _starting = math.inf
    """The fewest seconds that a batch has spent on anything else."""

    def play(
        self,
        executor: Executor,
        most_deals: int,
        should_stop: Callable[[], bool],
        on_progress: Callable[[], None],
    ) -> None:
        """If it is stopped, or the host fails, the test still holds the deals counted so far."""
        batches: deque[tuple[Future[MatchResult], float]] = deque()
        try:
            while not should_stop() and self.test.verdict is Verdict.UNDECIDED:
                while (
                    self._deals_begun < most_deals
                    and sum(not batch.done() for batch, _ in batches) < executor.jobs
                    and len(batches) < 2 * executor.jobs
                    and not (batches and batches[0][0].done())
                ):
                    match = self._next_match(most_deals)
                    batches.append((executor.submit(match), time.monotonic()))
                if not batches:
                    break
                if wait([batches[0][0]], 0.1).done:
                    batch, begun = batches.popleft()
                    self._take(batch.result(), time.monotonic() - begun)
                on_progress()
        finally:
            executor.stop()

    def _next_match(self, most_deals: int) -> Match:
        """Long enough to be worth its process starts, but little is played past the verdict."""
        design, first, deals = self.design, self._deals_begun, _FIRST_DEALS
        if self.test.deals:
            worthwhile = _THINKING_SHARE * self._starting * self.test.deals / self._thinking
            deals = math.ceil(min(worthwhile, max(64, first), _MOST_GAMES / design.games))
        deals = max(1, min(deals, most_deals - first))
        self._deals_begun += deals
        return Match(
            programs=tuple(self.programs),
            seed=self.seed,
            deals=deals,
            game_settings=self.game_settings,
            first_game=1 + first * design.games,
            keep_replays=True,
            first_deal=first,
            seatings=design.seatings,
        )

    def _take(self, result: MatchResult, seconds: float) -> None:
        self.tally.add_logs(result.logs.items())
        thinking = sum(result.seconds.values())
        self._thinking += thinking
        self._starting = min(self._starting, seconds - thinking)
        for start in range(0, len(result.records), self.design.games):
            if self.test.verdict is Verdict.UNDECIDED:
                self._count(result.records[start : start + self.design.games])

    def _count(self, games: Sequence[Record]) -> None:
        design = self.design
        for record in games:
            self.tally.count(record)
        wins, points = design.lead(games)
        self.test.add(wins / design.seats_held)
        if (wins, points) < (0, 0):
            first = min(range(0, len(games), 2), key=lambda i: design.lead(games[i : i + 2], i))
            deal = BadDeal(wins, points, self.test.deals, games[first : first + 2])
            self.worst = sorted([*self.worst, deal])[:WORST_KEPT]
