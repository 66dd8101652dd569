"""One run of a bot's process, from its start to its end."""

import math
from collections.abc import Callable, Sequence

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer, Hello
from ryzykanci_referee.bots.launch import launch
from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.process import Process
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.stream import Stream
from ryzykanci_referee.match.answers import BotFault, read_answers
from ryzykanci_referee.match.clock import NO_LIMIT_MS, Clock, Reserve, wait_for
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.match.messenger import Messenger
from ryzykanci_referee.text import counted

EXIT_SECONDS = 1.0
_KEEP_GOING = "Keep answering until the referee ends the stream. The log may say why it stopped."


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
        self.stream = Stream()
        self.messenger = Messenger(seat)
        self.process: Process | None = None
        self.last_seconds = 0.0
        """How long the last wait for it was."""
        self.last_limit_ms = 0
        self._clock, self._should_stop = clock, should_stop
        self._reserve = Reserve(clock)
        if program is not None:
            try:
                self.process = launch(
                    program, self.stream.variables, log, lambda: self.stream.inbox.put(None)
                )
            except BaseException:
                self.stream.close()
                raise

    def await_hello(self, seconds: float) -> Hello:
        try:
            hello = self._receive(seconds)
        except TimeoutError:
            problem = f"did not say Hello within {seconds:.3g} s"
        else:
            if isinstance(hello, Hello):
                return hello
            problem = f"{self._how_it_ended()} before it said Hello"
        refusal = f": {self.stream.refusal}" if self.stream.refusal else ""
        raise BotFault(Fault.NO_START, f"The bot {problem}{refusal}.")

    def check_quiet(self) -> None:
        """Raise a BotFault if it has ended or spoken since its last answer."""
        if not self.stream.inbox.empty():
            if self.stream.inbox.get() is None:
                detail = f"The bot {self._how_it_ended()} between messages."
                raise BotFault(Fault.CRASH, detail, _KEEP_GOING)
            hint = "Send exactly one Answers for each RefereeMessage, with all its answers in it."
            raise BotFault(Fault.BAD_ANSWER, "The bot sent a message that was not asked for.", hint)

    def ask(self, games: Sequence[Game], grace: float = 0) -> list[Answer | None]:
        """Send one message, and return each game's answer. `grace` is waited beyond the limit."""
        items = len(self.messenger.finished) + len(games)
        limit_ms = self.last_limit_ms = (
            self._reserve.limit_ms(items) if self.process else NO_LIMIT_MS
        )
        self.stream.send(self.messenger.message(games, limit_ms, self._clock.move_ms))
        try:
            data = self._receive(limit_ms / 1000 + grace)
        except TimeoutError:
            raise BotFault(
                Fault.TIMEOUT,
                f"The bot did not answer {counted(len(games), 'decision')} within {limit_ms:,} ms.",
                "Look for an endless loop, or an answer that is never sent."
                if games
                else "A message with no decisions needs an answer too: an empty Answers.",
            ) from None
        if not isinstance(data, bytes):
            detail = f"The bot {self._how_it_ended()} instead of answering."
            raise BotFault(Fault.CRASH, detail, _KEEP_GOING)
        self._reserve.settle(items, self.last_seconds)
        return read_answers(data, self.messenger.ids(games))

    def close(self, patience: float = 0) -> None:
        """End the stream, give the process `patience` seconds to exit, and kill what is left."""
        self.stream.end()
        try:
            if self.process:
                self.process.wait(patience)
        finally:
            if self.process:
                self.process.stop()
            self.stream.close(None if self.process else patience)

    def _receive(self, seconds: float) -> Hello | bytes | None:
        limit = seconds if self.process else math.inf
        item, self.last_seconds = wait_for(self.stream.inbox, limit, self._should_stop)
        return item

    def _how_it_ended(self) -> str:
        if self.process and self.process.wait(EXIT_SECONDS):
            return self.process.how_it_ended()
        return "closed its stream"
