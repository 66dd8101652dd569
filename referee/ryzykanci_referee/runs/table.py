"""Games at one table, in one seating, in this process."""

from collections.abc import Callable, Sequence

from ryzykanci import Card
from ryzykanci.rules.chance import derive
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.match.game import Game, Record
from ryzykanci_referee.match.leg import play_leg
from ryzykanci_referee.match.seat import Seat
from ryzykanci_referee.runs.tally import Tally


def play_table(
    seats: dict[str, Seat],
    games: int,
    seed: int,
    cards: Sequence[Card],
    tally: Tally,
    on_record: Callable[[Record], None],
    keep_replays: bool,
) -> None:
    """Returns early if a seat raises Stopped, with the finished games in `tally`."""
    names = tuple(seats)
    early: dict[int, Record] = {}  # Games are rated in their order, not as they end.

    def take(record: Record) -> None:
        tally.count(record)
        tally.standings.rate(names, [seat.place for seat in record.result.seats])
        on_record(record)

    def finished(game: Game) -> None:
        early[game.number] = game.record(names, keep_replays)
        while tally.games + 1 in early:
            take(early.pop(tally.games + 1))

    dealt = (Game.dealt(n, len(names), derive(seed, "deal", n), cards) for n in range(1, games + 1))
    try:
        play_leg(list(seats.values()), dealt, finished)
    except Stopped:
        for number in sorted(early):
            take(early[number])
