"""The results of a run so far. Its size does not grow with the number of games."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ryzykanci import Fault
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.match.game import Forfeit, Record
from ryzykanci_referee.rating.standings import Standing, Standings
from ryzykanci_referee.replays.files import ReplayFolder


@dataclass
class Forfeits:
    """One bot's forfeits for one kind of fault."""

    example_game: int
    example: Forfeit
    count: int = 0


class Tally:
    def __init__(self, names: Sequence[str], replays: ReplayFolder | None = None) -> None:
        self.standings = Standings({name: Standing(name) for name in names})
        self.logs = {name: Log() for name in names}
        self.forfeits: dict[tuple[str, Fault], Forfeits] = {}
        self.replays = replays
        self.games = 0
        self.decisions = 0

    def add_logs(self, logs: Iterable[tuple[str, Log]]) -> None:
        for name, log in logs:
            self.logs[name].extend(log)

    def count(self, record: Record) -> None:
        """Everything but the rating."""
        if self.replays and record.replay:
            self.replays.save(record.number, record.replay)
        self.games += 1
        self.decisions += record.decisions
        for seat, own in enumerate(record.result.seats):
            won = record.result.winner == seat
            self.standings.count(record.players[seat], won, own.score, own.forfeited)
        for forfeit in record.forfeits:
            key = record.players[forfeit.seat], forfeit.fault
            forfeits = self.forfeits.setdefault(key, Forfeits(record.number, forfeit))
            forfeits.count += 1
            if forfeit.log_end and not forfeits.example.log_end:
                forfeits.example_game, forfeits.example = record.number, forfeit
