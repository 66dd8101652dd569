"""Games at one table, in one seating, in this process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ryzykanci.rules.chance import derive
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.match.game import Game, Record
from ryzykanci_referee.match.leg import play_leg
from ryzykanci_referee.match.seat import BotSeat, Seat
from ryzykanci_referee.runs.options import RunOptions, built, chosen_sandbox
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.run import Run, ShouldStop
from ryzykanci_referee.runs.tally import Tally

MORE_BOTS = "Name that many bots, or use `ryzykanci tournament` for more."


@dataclass(frozen=True)
class Guest:
    """A player that the referee does not start."""

    name: str
    take_seat: Callable[[int, Log, ShouldStop], Seat]


class Table(Run):
    def __init__(
        self,
        players: Sequence[Program | Guest],
        games: int,
        options: RunOptions,
        reporter: Reporter,
    ) -> None:
        self.names = tuple(unique_names([player.name for player in players]))
        super().__init__(options, Tally(self.names), games)
        seated = zip(self.names, players, strict=True)
        self.bots = {name: player for name, player in seated if isinstance(player, Program)}
        self._check_results()
        box = chosen_sandbox(options.sandbox)
        self._players = [p if isinstance(p, Guest) else built(p, box, reporter) for p in players]

    def play(
        self,
        should_stop: ShouldStop = lambda: False,
        on_record: Callable[[Record], None] = lambda record: None,
        with_replays: bool = False,
    ) -> None:
        """Returns early if a seat raises Stopped, with the finished games in the tally."""
        names, tally, cards = self.names, self.tally, self.game_settings.cards
        early: dict[int, Record] = {}  # Games are rated in their order, not as they end.

        def take(record: Record) -> None:
            tally.count(record)
            tally.standings.rate(names, [seat.place for seat in record.result.seats])
            on_record(record)

        def finished(game: Game) -> None:
            early[game.number] = game.record(names, with_replays or tally.replays is not None)
            while tally.games + 1 in early:
                take(early.pop(tally.games + 1))

        numbers = range(1, self.most_games + 1)
        dealt = (Game.dealt(n, len(names), derive(self.seed, "deal", n), cards) for n in numbers)
        with self._writing(), self._timed():
            try:
                play_leg([self._seat(n, should_stop) for n in range(len(names))], dealt, finished)
            except Stopped:
                for number in sorted(early):
                    take(early[number])

    def _seat(self, seat: int, should_stop: ShouldStop) -> Seat:
        player, log = self._players[seat], self.tally.logs[self.names[seat]]
        if isinstance(player, Guest):
            return player.take_seat(seat, log, should_stop)
        return BotSeat(player, seat, self.game_settings.clock, log, should_stop)
