"""The player in one seat for a leg, and which games a bot forfeits after a fault."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.connection import EXIT_SECONDS, Connection
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.wire.answers import BotFault, fault_in

MAX_STOPS = 5


class Seat:
    """What a leg needs of a player, in the order in which it is called."""

    max_games = 1

    def start(self) -> None:
        """Begin to get ready, without waiting."""

    def await_ready(self) -> None:
        pass

    def game_started(self, game: Game) -> None:
        pass

    def decide(self, games: Sequence[Game]) -> None:
        """Play a move in each of these games, or forfeit it."""
        raise NotImplementedError

    def game_over(self, game: Game) -> None:
        pass

    def finish(self) -> None:
        """There are no more games."""

    def close(self) -> None:
        """Always called, also after a failure."""


class BotSeat(Seat):
    """With no `program`, `announce` tells the user how to start the bot."""

    def __init__(
        self,
        program: Program | None,
        seat: int,
        clock: Clock,
        log: Log,
        should_stop: Callable[[], bool] = lambda: False,
        announce: Callable[[dict[str, str]], None] = lambda variables: None,
    ) -> None:
        self._program, self._seat, self._clock, self._log = program, seat, clock, log
        self._should_stop, self._announce = should_stop, announce
        self._connection: Connection | None = None
        self._games: dict[Game, None] = {}
        """The games in progress, oldest first."""
        self._restart_seconds = clock.start_seconds
        self._stops = 0
        """How often its process was stopped since its last good answer."""
        self._retired: BotFault | None = None
        self._faults_seen: set[Fault] = set()
        self._grace = 0.0

    def start(self) -> None:
        if not (self._program and self._program.sandbox):  # Those share a core, so they take turns.
            self._connect()

    def await_ready(self) -> None:
        connection = self._connection or self._connect()
        try:
            connection.await_hello(self._clock.start_seconds)
            self.max_games = connection.max_games
        except BotFault as fault:
            self._retire(fault)

    def game_started(self, game: Game) -> None:
        self._games[game] = None
        if self._retired:
            self._forfeit(game, self._retired)

    def decide(self, games: Sequence[Game]) -> None:
        while games and (connection := self._ready()):
            try:
                self._check_quiet(connection)
            except BotFault as fault:
                self._forfeit(next(filter(self._plays, self._games)), fault)
                self._stop_process(fault)
                games = list(filter(self._plays, games))
                continue
            for game in games:
                game.decisions += 1
            try:
                answers = self._ask(connection, games)
            except BotFault as fault:
                self._retry_one_by_one(games, fault)
            else:
                self._time(games, answers)
                for game, answer in zip(games, answers, strict=True):
                    self._play(game, answer)
            return

    def game_over(self, game: Game) -> None:
        del self._games[game]
        if self._connection:
            self._connection.messenger.game_over(game)

    def finish(self) -> None:
        if self._connection:
            with suppress(BotFault):  # It has no game left to lose.
                if self._connection.messenger.finished:
                    self._connection.ask([])
                self._release(self._connection)

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close(self._grace)

    def _check_quiet(self, connection: Connection) -> None:
        connection.check_quiet()

    def _ask(self, connection: Connection, games: Sequence[Game]) -> list[Answer | None]:
        return connection.ask(games)

    def _release(self, connection: Connection) -> None:
        """Its leg is over."""
        connection.stream.end()
        self._grace = EXIT_SECONDS

    def _connect(self) -> Connection:
        self._connection = Connection(
            self._program, self._seat, self._clock, self._log, self._should_stop
        )
        if self._program is None:
            self._announce(self._connection.variables)
        return self._connection

    def _ready(self) -> Connection | None:
        """The bot's connection, restarted if needed. None if it has forfeited the whole leg."""
        if self._connection is None and self._retired is None:
            connection = self._connect()
            try:
                connection.await_hello(max(0, self._restart_seconds))
                self._restart_seconds -= connection.last_seconds
            except BotFault as fault:
                self._retire(BotFault(fault.fault, f"{fault.detail} That was a restart."))
        return self._connection

    def _play(self, game: Game, answer: Answer | None) -> None:
        if fault := fault_in(answer, game.state.legal_moves):
            self._forfeit(game, fault)
        else:
            assert answer is not None
            self._stops = 0
            game.play(game.state.legal_moves[answer.move_index], answer.note)

    def _time(self, games: Sequence[Game], answers: Sequence[Answer | None]) -> None:
        """The last message's time is shared equally. Only the bot knows its slowest decision."""
        assert self._connection is not None
        seconds = self._connection.last_seconds
        share = seconds / len(games)
        for game, answer in zip(games, answers, strict=True):
            own = min(seconds, answer.microseconds / 1e6) if answer else 0
            game.times[self._seat].add(share, worst=max(share, own))

    def _time_overrun(self, game: Game, fault: BotFault) -> None:
        if fault.fault is Fault.TIMEOUT and self._connection:
            seconds = self._connection.last_limit_ms / 1000
            game.times[self._seat].add(seconds, seconds)

    def _retry_one_by_one(self, games: Sequence[Game], fault: BotFault) -> None:
        """Ask each decision of a failed message again, alone. At least one game is lost."""
        if len(games) == 1:
            self._time_overrun(games[0], fault)
            self._forfeit(games[0], fault)
        self._stop_process(fault)
        good: dict[Game, Answer | None] = {}
        for game in filter(self._plays, games):
            if (connection := self._ready()) is None:
                break
            try:
                connection.check_quiet()
                [answer] = connection.ask([game])
            except BotFault as again:
                self._time_overrun(game, again)
                self._forfeit(game, again)
                self._stop_process(again)
                continue
            self._time([game], [answer])
            if bad := fault_in(answer, game.state.legal_moves):
                self._forfeit(game, bad)
            else:
                self._stops = 0
                good[game] = answer
        if len(good) == len(games):
            self._forfeit(games[0], fault)
        for game in filter(self._plays, good):
            self._play(game, good[game])

    def _stop_process(self, fault: BotFault) -> None:
        self.close()
        self._stops += 1
        if self._stops >= MAX_STOPS:
            why = f"It was stopped {MAX_STOPS} times in a row, so it forfeits the rest of the leg."
            self._retire(BotFault(fault.fault, f"{fault.detail} {why}"))

    def _retire(self, fault: BotFault) -> None:
        self.close()
        self._retired = fault
        self.max_games = 2**31
        for game in self._games:
            self._forfeit(game, fault)

    def _plays(self, game: Game) -> bool:
        return self._seat not in game.state.forfeited

    def _forfeit(self, game: Game, fault: BotFault) -> None:
        lines = 40 if fault.fault is Fault.CRASH else 12  # The error may be above a long trace.
        log_end = "" if fault.fault in self._faults_seen else self._log.tail(lines)
        self._faults_seen.add(fault.fault)
        game.forfeit(self._seat, fault.fault, fault.detail, log_end)
