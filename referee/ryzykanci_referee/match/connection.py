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
from ryzykanci_referee.bots.process.stream import Stream
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.match.clock import NO_LIMIT_MS, Clock, Reserve
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.messenger import Messenger
from ryzykanci_referee.match.wire.answers import BotFault, read_answers, too_large_in
from ryzykanci_referee.text import counted

EXIT_SECONDS = 1.0
_RESOLUTION = 0.025
_KEEP_GOING = "Keep answering until the referee ends the stream. The log may say why it stopped."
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
        self.stream = Stream(self._sandboxed)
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

    def await_hello(self, seconds: float) -> None:
        try:
            hello = self._receive(seconds)
        except TimeoutError:
            problem = f"did not say Hello within {seconds:.3g} s"
        else:
            if isinstance(hello, Hello):
                self._freeze()
                self.max_games = max(1, hello.max_games)
                return
            problem = f"{self._how_it_ended()} before it said Hello"
        refusal = f": {self.stream.refusal}" if self.stream.refusal else ""
        self._check_limits()
        raise BotFault(Fault.NO_START, f"The bot {problem}{refusal}.")

    def resume(self, should_stop: Callable[[], bool]) -> None:
        """Begin another leg with a parked process."""
        assert self.process is not None
        self.reserve, self._should_stop = Reserve(self._clock), should_stop
        self.process.unpark()

    def check_quiet(self) -> None:
        """Raise a BotFault if the bot has exited or sent a message since its last answer."""
        if not self.stream.inbox.empty():
            if self.stream.inbox.get() is None:
                detail = f"The bot {self._how_it_ended()} between messages."
                self._check_limits()
                raise BotFault(Fault.CRASH, detail, _KEEP_GOING)
            hint = "Send exactly one Answers for each RefereeMessage, with all its answers in it."
            raise BotFault(Fault.BAD_ANSWER, "The bot sent a message that was not asked for.", hint)

    def ask(self, games: Sequence[Game], grace: float = 0) -> list[Answer | None]:
        return self.exchange(self.question(games), grace)

    def question(self, games: Sequence[Game]) -> Question:
        items = len(self.messenger.finished) + len(games)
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
        if self.process:
            self.process.thaw(items)
        self.stream.send(message)
        try:
            data = self._receive(limit_ms / 1000 + grace)
        except TimeoutError:
            self._check_limits()
            raise BotFault(
                Fault.TIMEOUT,
                f"The bot did not answer {counted(len(games), 'decision')} within {limit_ms:,} ms.",
                "Look for an endless loop, or an answer that is never sent."
                if games
                else "A message with no decisions needs an answer too: an empty Answers.",
            ) from None
        if not isinstance(data, bytes):
            detail = f"The bot {self._how_it_ended()} instead of answering."
            self._check_limits()
            raise too_large_in(self.log.tail(40)) or BotFault(Fault.CRASH, detail, _KEEP_GOING)
        self._freeze()
        self.reserve.settle(items, self.last_seconds)
        answers = read_answers(data, games)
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
