"""The results of a run so far. Unless it keeps rows, its size does not grow with the games."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from ryzykanci import Fault
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.match.game import DecisionTimes, Forfeit, Record
from ryzykanci_referee.rating.standings import Standing, Standings
from ryzykanci_referee.replays.files import ReplayFolder
from ryzykanci_referee.runs.results_file import ResultsFile, Row, rows_of


@dataclass
class Forfeits:
    """One bot's forfeits for one kind of fault."""

    example_game: int
    example: Forfeit
    count: int = 0


class Tally:
    def __init__(self, names: Sequence[str], games_per_deal: int = 1) -> None:
        self.standings = Standings({name: Standing(name) for name in names})
        self.logs = {name: Log() for name in names}
        self.forfeits: dict[tuple[str, Fault], Forfeits] = {}
        self.times = {name: DecisionTimes() for name in names}
        self.scores: dict[str, Counter[int]] = {name: Counter() for name in names}
        self.games = 0
        self.decisions = 0
        self.replays: ReplayFolder | None = None
        self.results: ResultsFile | None = None
        self.rows: list[Row] | None = None
        self._games_per_deal = games_per_deal
        self._meetings: Counter[tuple[str, str]] = Counter()
        self._ahead: Counter[tuple[str, str]] = Counter()

    def add_logs(self, logs: Iterable[tuple[str, Log]]) -> None:
        for name, log in logs:
            self.logs[name].extend(log)

    def count(self, record: Record) -> None:
        """Everything but the rating."""
        self._save(record)
        self.games += 1
        self.decisions += record.decisions
        seats = list(zip(record.players, record.result.seats, strict=True))
        for seat, (name, own) in enumerate(seats):
            self.standings.count(name, record.result.winner == seat, own.score, own.forfeited)
            self.scores[name][own.score] += 1
        for (name, own), (other, theirs) in permutations(seats, 2):
            self._meetings[name, other] += 1
            self._ahead[name, other] += own.place < theirs.place
        for name, times in zip(record.players, record.times, strict=False):
            self.times[name].merge(times)
        for forfeit in record.forfeits:
            key = record.players[forfeit.seat], forfeit.fault
            forfeits = self.forfeits.setdefault(key, Forfeits(record.number, forfeit))
            forfeits.count += 1
            if forfeit.log_end and not forfeits.example.log_end:
                forfeits.example_game, forfeits.example = record.number, forfeit

    def absorb(self, later: "Tally") -> None:
        """Add the games, logs and forfeits of a later part of the run."""
        self.add_logs(later.logs.items())
        for key, theirs in later.forfeits.items():
            first = Forfeits(self.games + theirs.example_game, theirs.example)
            self.forfeits.setdefault(key, first).count += theirs.count
        self.games += later.games

    def share_ahead(self, name: str, other: str) -> float | None:
        """Of the games that they both played, if any. A shared place counts as half."""
        if name == other or not (games := self._meetings[name, other]):
            return None
        return (games + self._ahead[name, other] - self._ahead[other, name]) / (2 * games)

    def _save(self, record: Record) -> None:
        if self.replays and record.replay:
            self.replays.save(record.number, record.replay)
        if self.results or self.rows is not None:
            rows = rows_of(record, deal=1 + (record.number - 1) // self._games_per_deal)
            if self.results:
                self.results.add(rows)
            if self.rows is not None:
                self.rows += rows
