"""One run of a bot's process, from its start to its end."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer, Hello
from ryzykanci_referee.bots.launch import launch
from ryzykanci_referee.bots.process.log import Log, Relay
from ryzykanci_referee.bots.process.process import Process
from ryzykanci_referee.bots.process.stopwatch import Stopwatch, wait_forever
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.match.clock import NO_LIMIT_MS, Clock, Reserve
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.messenger import Messenger
from ryzykanci_referee.match.transports.grpc import GrpcTransport
from ryzykanci_referee.match.transports.lines import LinesTransport
from ryzykanci_referee.match.wire.answers import BotFault, too_large_in

EXIT_SECONDS = 1.0
_RESOLUTION = 0.025
_USE_LESS = "Use less. `ryzykanci check --sandbox` tries a bot under a ladder's default limits."


class Question(NamedTuple):
    """An encoded RefereeMessage."""

    data: bytes
    game_ids: list[int]
    """Of its decisions."""
    items: int
    """Its decisions and finished games."""
    limit_ms: int


class Connection:
    """With no `program`, the user starts the bot, and it has no clock."""

    def __init__(
        self,
        program: Program | None,
        seat: int,
        clock: Clock,
        log: Log,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        self._sandboxed = bool(program and program.sandbox)
        self._transport = (
            LinesTransport(program.max_games)
            if program and program.protocol == "lines"
            else GrpcTransport(self._sandboxed)
        )
        self.stream = self._transport.stream
        self.messenger = Messenger(seat)
        self.log = Relay(log)
        self.process: Process | None = None
        self.max_games = 1
        self.last_seconds = 0.0
        """How long the bot took to send its last message."""
        self.last_limit_ms = 0
        self._clock, self._should_stop = clock, should_stop
        self.reserve = Reserve(clock)
        if program is not None:
            try:
                self.process = launch(program, self.stream, self.log)
            except BaseException:
                self.stream.close()
                raise
            self._stopwatch = Stopwatch(self.process, min(_RESOLUTION, clock.move_ms / 4000))

    @property
    def variables(self) -> dict[str, str]:
        """For a bot that the user starts."""
        assert isinstance(self._transport, GrpcTransport)
        return self._transport.stream.variables

    @property
    def has_called(self) -> bool:
        """Whether a gRPC bot has called Play."""
        return isinstance(self._transport, GrpcTransport) and self._transport.stream.called

    def await_hello(self, seconds: float) -> None:
        try:
            hello = self._receive(seconds)
        except TimeoutError:
            fault = self._transport.slow_start(seconds)
        else:
            if isinstance(hello, Hello):
                self._freeze()
                self.max_games = max(1, hello.max_games)
                return
            if hello is None:
                fault = self._transport.failed_start(self._how_it_ended())
            else:
                fault = self._transport.unasked(hello)
        self._check_limits()
        raise fault

    def resume(self, should_stop: Callable[[], bool]) -> None:
        """Begin another leg with a parked process."""
        assert self.process is not None
        self.reserve, self._should_stop = Reserve(self._clock), should_stop
        self.process.unpark()

    def check_quiet(self) -> None:
        """Raise a BotFault if the bot has exited or sent a message since its last answer."""
        if not self.stream.inbox.empty():
            if isinstance(reply := self.stream.inbox.get(), bytes):
                raise self._transport.unasked(reply)
            detail = f"The bot {self._how_it_ended()} between messages."
            self._check_limits()
            raise self._transport.crash(detail)

    def ask(self, games: Sequence[Game], grace: float = 0) -> list[Answer | None]:
        return self.exchange(self.question(games), grace)

    def question(self, games: Sequence[Game]) -> Question:
        items = self._transport.unanswered + len(self.messenger.finished) + len(games)
        limit_ms = NO_LIMIT_MS
        if self.process:
            self.reserve.charge(self.process.take_stolen_seconds())
            limit_ms = self.reserve.limit_ms(items)
        data = self.messenger.message(games, limit_ms, self._clock.move_ms)
        return Question(data, self.messenger.asked, items, limit_ms)

    def exchange(self, question: Question, grace: float = 0) -> list[Answer | None]:
        """Send it, and return each game's answer. Waits `grace` extra seconds."""
        message, games, items, limit_ms = question
        self.last_limit_ms = limit_ms
        self._transport.send(message)
        if self.process:
            self.process.thaw(items)
        try:
            data = self._receive(limit_ms / 1000 + grace)
        except TimeoutError:
            self._check_limits()
            raise self._transport.timeout(len(games), limit_ms) from None
        if not isinstance(data, bytes):
            detail = f"The bot {self._how_it_ended()} instead of answering."
            self._check_limits()
            raise too_large_in(self.log.tail(40)) or self._transport.crash(detail)
        self._freeze()
        self.reserve.settle(items, self.last_seconds)
        answers = self._transport.read(data, games)
        if isinstance(self._transport, LinesTransport) and self._transport.doubts(answers):
            assert self.process is not None
            self.process.thaw()
            self._transport.rule_out_extra_lines()
            self._freeze()
        if self._sandboxed and (errors := [a.error for a in answers if a and a.error]):
            self._check_limits("\n".join(errors))
        return answers

    def end(self) -> None:
        """End the stream, and let the process see that."""
        self.stream.end()
        if self.process:
            self.process.unpark()
            self.process.thaw()

    def await_exit(self, seconds: float) -> None:
        with suppress(TimeoutError):
            self._stopwatch.await_exit(seconds, self._should_stop)

    def close(self, grace: float = 0) -> None:
        """End the stream, give the process `grace` seconds to exit, and kill what is left."""
        self.end()
        try:
            if self.process:
                self.process.wait(grace)
        finally:
            if self.process:
                self.process.stop()
            self.stream.close(None if self.process else grace)

    def _receive(self, seconds: float) -> Hello | bytes | None:
        if self.process is None:
            return wait_forever(self.stream.inbox, self._should_stop)
        item, self.last_seconds = self._stopwatch.wait(
            self.stream.inbox, seconds, self._should_stop
        )
        return item

    def _freeze(self) -> None:
        if self.process:
            self.process.freeze()
            if self.process.broken:
                self._check_limits()

    def _check_limits(self, error: str = "") -> None:
        """Call this when the bot has failed. If it exceeded a limit, raise that fault instead."""
        if self.process and (limit := self.process.find_broken_limit(error)):
            raise BotFault(Fault.LIMIT, f"The bot broke {limit}.", _USE_LESS) from None

    def _how_it_ended(self) -> str:
        if self.process:
            self.process.thaw()
            if self.process.wait(EXIT_SECONDS):
                return self.process.how_it_ended()
        return "closed its stream"
