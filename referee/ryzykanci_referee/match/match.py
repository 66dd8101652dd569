"""The unit of work: the same deals, played once in each rotation of the seats."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ryzykanci.rules.chance import derive
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.match.game import Game, Record
from ryzykanci_referee.match.leg import GameSettings, play_leg
from ryzykanci_referee.match.pool import Deals, Pool, Role
from ryzykanci_referee.match.pooled_seat import PooledSeat


@dataclass(frozen=True)
class Match:
    programs: tuple[Program, ...]
    """Clockwise, as in the first leg. Their names differ."""
    seed: int
    deals: int
    game_settings: GameSettings
    first_game: int = 1
    keep_replays: bool = False
    first_deal: int = 0
    """How many of the seed's deals to skip."""
    seatings: tuple[tuple[int, ...], ...] = ()
    """In place of the rotations: for each leg, the index in `programs` of each seat's bot."""

    @property
    def legs(self) -> list[tuple[Program, ...]]:
        if self.seatings:
            return [tuple(self.programs[bot] for bot in seating) for seating in self.seatings]
        return [self.programs[n:] + self.programs[:n] for n in range(len(self.programs))]

    @property
    def games(self) -> int:
        return self.deals * len(self.legs)


@dataclass
class MatchResult:
    records: list[Record] = field(default_factory=list)
    """In game order: each deal in every rotation, then the next."""
    logs: dict[str, Log] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    """What each bot's decisions took."""
    whole: bool = True
    """False if it was stopped."""


def play_match(
    match: Match,
    should_stop: Callable[[], bool] = lambda: False,
    on_game: Callable[[], None] = lambda: None,
    pool: Pool | None = None,
) -> MatchResult:
    """Without a `pool`, each leg has new processes."""
    pool = pool or Pool(0)
    result = MatchResult(logs={program.name: pool.open_log(program) for program in match.programs})
    try:
        for rotation in range(len(match.legs)):
            pool.trim()
            _play_rotation(match, rotation, result, pool, should_stop, on_game)
    except Stopped:
        result.whole = False
    finally:
        pool.trim()
        pool.close_logs()
    result.records.sort(key=lambda record: record.number)
    return result


def _play_rotation(
    match: Match,
    rotation: int,
    result: MatchResult,
    pool: Pool,
    should_stop: Callable[[], bool],
    on_game: Callable[[], None],
) -> None:
    legs = match.legs
    programs = legs[rotation]
    names = tuple(program.name for program in programs)

    def finished(game: Game) -> None:
        result.records.append(game.record(names, match.keep_replays))
        on_game()

    deals = Deals(match.seed, range(match.first_deal, match.first_deal + match.deals))
    roles = [Role(p, seat, len(programs), match.game_settings) for seat, p in enumerate(programs)]
    seats = [PooledSeat(r, deals, pool, result.logs[r.program.name], should_stop) for r in roles]
    numbers = range(match.first_game + rotation, match.first_game + match.games, len(legs))
    games = (
        Game.dealt(number, len(seats), derive(match.seed, "deal", deal), match.game_settings.cards)
        for deal, number in enumerate(numbers, match.first_deal)
    )
    seconds = play_leg(seats, games, finished, whole_turns=True)
    for name, spent in zip(names, seconds, strict=True):
        result.seconds[name] = result.seconds.get(name, 0) + spent
