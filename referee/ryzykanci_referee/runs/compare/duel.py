"""NEW and OLD play the same deals from the same seats, until the test can tell."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Any

from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, MatchResult
from ryzykanci_referee.rating.sequential import SequentialTest, Standard, Verdict
from ryzykanci_referee.rating.standings import Standing
from ryzykanci_referee.runs.compare.design import MARGINS, NEW, OLD, By, Design
from ryzykanci_referee.runs.resume.journal import Journal, without_replay
from ryzykanci_referee.runs.run import ShouldStop
from ryzykanci_referee.runs.tally import Tally

WORST_KEPT = 3
_FIRST_DEALS, _MOST_GAMES = 2, 4096
_THINKING_SHARE = 3
"""A batch should play for this many times as long as its processes take to start."""


@dataclass(frozen=True)
class BadDeal:
    wins: int
    points: int
    """NEW's minus OLD's, like `wins`."""
    number: int
    games: Sequence[Record]
    """The pair of its games in which NEW fell furthest short."""


@dataclass
class Duel:
    """Deals are counted one by one and in order, so batches and jobs never change the outcome."""

    programs: Sequence[Program]
    design: Design
    by: By
    standard: Standard
    seed: int
    game_settings: GameSettings
    tally: Tally
    journal: Journal
    keeps_worst: bool = True
    worst: list[BadDeal] = field(default_factory=list)
    _deals_begun = 0
    _deals_timed = 0
    _thinking = 1e-6  # Seconds. Bots that do not start take none.
    _starting = math.inf
    """The fewest seconds that a batch has spent on anything else."""

    def __post_init__(self) -> None:
        self.test = self.design.test(self.by, self.standard)
        self.wins_test = self.test
        """It decides nothing, unless it is `test` itself."""
        if self.by is not By.WINS:
            standard = Standard(MARGINS[By.WINS], self.standard.alpha, self.standard.beta)
            self.wins_test = self.design.test(By.WINS, standard)

    @property
    def rivals(self) -> tuple[Standing, Standing]:
        by_name = self.tally.standings.by_key
        return by_name[self.programs[NEW].name], by_name[self.programs[OLD].name]

    @property
    def wins_disagree(self) -> bool:
        """The win rates point the other way, or they clearly differ though the scores do not."""
        return {
            Verdict.BETTER: self.wins_test.mean < 0,
            Verdict.WORSE: self.wins_test.mean > 0,
            Verdict.EQUAL: self.wins_test.verdict in (Verdict.BETTER, Verdict.WORSE),
            Verdict.UNDECIDED: False,
        }[self.test.verdict]

    def as_json(self) -> dict[str, Any]:
        new, old = (
            {
                "name": rival.name,
                "seats": rival.games,
                "wins": rival.wins,
                "forfeits": rival.forfeits,
                "mean_score": rival.mean_score,
            }
            for rival in self.rivals
        )
        return {
            "by": str(self.by),
            "verdict": str(self.test.verdict),
            "deals": self.test.deals,
            **_estimate(self.test),
            "win_rate": _estimate(self.wins_test),
            "wins_disagree": self.wins_disagree,
            "new": new,
            "old": old,
        }

    def play(
        self,
        executor: Executor,
        most_deals: int,
        should_stop: ShouldStop,
        on_progress: Callable[[], None],
    ) -> None:
        """If it is stopped, or the host fails, the test still holds the deals counted so far."""
        batches: deque[tuple[Future[MatchResult], Match, float]] = deque()
        while records := self.journal.take(_key(self.test.deals)):
            self._count(records)
        self._deals_begun = self.test.deals
        try:
            while not should_stop() and self.test.verdict is Verdict.UNDECIDED:
                while (
                    self._deals_begun < most_deals
                    and sum(not batch[0].done() for batch in batches) < executor.jobs
                    and len(batches) < 2 * executor.jobs
                    and not (batches and batches[0][0].done())
                ):
                    match = self._next_match(most_deals)
                    batches.append((executor.submit(match), match, time.monotonic()))
                if not batches:
                    break
                if wait([batches[0][0]], 0.1).done:
                    batch, match, begun = batches.popleft()
                    self._take(match, batch.result(), time.monotonic() - begun)
                on_progress()
        finally:
            executor.stop()

    def _next_match(self, most_deals: int) -> Match:
        """Long enough to be worth its process starts, but little is played past the verdict."""
        design, first, deals = self.design, self._deals_begun, _FIRST_DEALS
        if self._deals_timed:
            worthwhile = _THINKING_SHARE * self._starting * self._deals_timed / self._thinking
            deals = math.ceil(min(worthwhile, max(64, first), _MOST_GAMES / design.games))
        deals = max(1, min(deals, most_deals - first))
        self._deals_begun += deals
        return Match(
            programs=tuple(self.programs),
            seed=self.seed,
            deals=deals,
            game_settings=self.game_settings,
            first_game=1 + first * design.games,
            keep_replays=self.keeps_worst,
            first_deal=first,
            seatings=design.seatings,
        )

    def _take(self, match: Match, result: MatchResult, seconds: float) -> None:
        self.tally.add_logs(result.logs.items())
        thinking = sum(result.seconds.values())
        self._deals_timed += match.deals
        self._thinking += thinking
        self._starting = min(self._starting, seconds - thinking)
        self._count(result.records)
        worst = {game.number for deal in self.worst for game in deal.games}
        kept = [game if game.number in worst else without_replay(game) for game in result.records]
        self.journal.add(_key(match.first_deal), kept)

    def _count(self, records: Sequence[Record]) -> None:
        size = self.design.games
        for start in range(0, len(records), size):
            if self.test.verdict is Verdict.UNDECIDED:
                self._count_deal(records[start : start + size])

    def _count_deal(self, games: Sequence[Record]) -> None:
        design = self.design
        for record in games:
            self.tally.count(record)
        self.test.add(design.difference(self.by, games))
        if self.wins_test is not self.test:
            self.wins_test.add(design.difference(By.WINS, games))
        wins, points = design.lead(games)
        if self._order(wins, points) < (0, 0):
            first = min(
                range(0, len(games), 2),
                key=lambda i: self._order(*design.lead(games[i : i + 2], i)),
            )
            if games[first].replay:  # The journal has only those that were among the worst.
                self.worst.append(BadDeal(wins, points, self.test.deals, games[first : first + 2]))
            self.worst.sort(key=lambda deal: self._order(deal.wins, deal.points))
            del self.worst[WORST_KEPT:]

    def _order(self, wins: int, points: int) -> tuple[int, int]:
        return (wins, points) if self.by is By.WINS else (points, wins)


def _key(first_deal: int) -> str:
    return f"deal {first_deal}"


def _estimate(test: SequentialTest) -> dict[str, object]:
    return {
        "difference": test.mean,
        "interval": list(test.interval()),
        "confidence": test.confidence,
    }
