"""One bot's games against random moves, with its time and memory watched."""

import time
from collections.abc import Callable, Sequence

from ryzykanci import Fault
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.match.connection import Connection
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.wire.answers import BotFault, fault_in

GRACE_SECONDS = 10
"""Extra waiting time after the clock runs out, to tell a slow bot from a stuck one."""


class Overdue(BotFault):
    """The bot did answer, but in a real game it would have been stopped before that."""


class Trial:
    def __init__(
        self, program: Program, game_settings: GameSettings, should_stop: Callable[[], bool]
    ) -> None:
        self.program, self.game_settings, self.log = program, game_settings, Log()
        self.max_games = 1
        self.kinds: set[type] = set()
        self.seconds: list[float] = []
        """For each message with one decision."""
        self.peak_bytes = 0
        self.asking = ""
        """What the last message held."""
        self._should_stop = should_stop
        self._connection: Connection | None = None
        self._measured_at = 0.0

    @property
    def connection(self) -> Connection:
        assert self._connection is not None
        return self._connection

    def start(self, seat: int = 0) -> None:
        """Start the bot in a new process."""
        self.close()
        self.asking, clock = "", self.game_settings.clock
        self._connection = Connection(self.program, seat, clock, self.log, self._should_stop)
        self._connection.await_hello(clock.start_seconds)
        self.max_games = self._connection.max_games

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def new_game(self, seat_count: int, deal: int) -> Game:
        return Game.dealt(deal, seat_count, deal, self.game_settings.cards)

    def play(
        self, games: Sequence[Game], until: Callable[[Game], bool] = lambda game: False
    ) -> None:
        """Play these games together, to their end or `until`."""
        while games := [game for game in games if self._reach_its_turn(game) and not until(game)]:
            self._ask(games)
        if self.connection.messenger.finished:
            self._ask([])

    def play_first_round(self, game: Game) -> None:
        """Random moves finish the game for it."""
        self.play([game], until=lambda game: game.state.round > 1)
        while game.advance():
            game.play(game.any_move())
        self.connection.messenger.game_over(game)
        self.play([])

    def _reach_its_turn(self, game: Game) -> bool:
        while game.advance():
            if game.state.seat == self.connection.messenger.seat:
                return True
            game.play(game.any_move())
        self.connection.messenger.game_over(game)
        return False

    def _ask(self, games: Sequence[Game]) -> None:
        connection = self.connection
        self.asking = f"{len(games)} decisions" if games else "the end of a game"
        if len(games) == 1:
            self.asking = _situation(games[0])
        connection.check_quiet()
        answers = connection.ask(games, GRACE_SECONDS)
        if len(games) == 1:
            self.seconds.append(connection.last_seconds)
        if 1000 * connection.last_seconds > connection.last_limit_ms:
            raise Overdue(
                Fault.TIMEOUT,
                f"The bot took {1000 * connection.last_seconds:,.0f} ms, "
                f"and had {connection.last_limit_ms:,} with what was left of its reserve.",
            )
        self._measure_memory()
        for game, answer in zip(games, answers, strict=True):
            if fault := fault_in(answer, game.state.legal_moves):
                self.asking = _situation(game)
                raise fault
            assert answer is not None
            move = game.state.legal_moves[answer.move_index]
            self.kinds.add(type(move))
            game.play(move)

    def _measure_memory(self) -> None:
        process = self.connection.process
        if process and time.monotonic() > self._measured_at + 0.05:
            self.peak_bytes = max(self.peak_bytes, process.memory())
            self._measured_at = time.monotonic()


def _situation(game: Game) -> str:
    state = game.state
    return (
        f"{type(state.legal_moves[0]).__name__} with {len(state.legal_moves)} legal moves, "
        f"as seat {state.seat} of {state.seat_count} in round {state.round}"
    )
