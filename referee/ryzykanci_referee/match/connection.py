"""One run of a bot's process, from its start to its end, and what it has heard."""

import math
from collections.abc import Callable, Sequence

from google.protobuf.message import DecodeError

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer, BotMessage, Hello
from ryzykanci_referee.bots.launch import launch
from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.process import Process
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.stream import MESSAGE_LIMIT, Stream
from ryzykanci_referee.match import encoding
from ryzykanci_referee.match.clock import NO_LIMIT_MS, Clock, Reserve, wait_for
from ryzykanci_referee.match.game import Game
from ryzykanci_referee.text import counted


class BotFault(Exception):
    """A fault that ends the bot's process."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(detail)
        self.fault, self.detail = fault, detail


class Connection:
    """With no `program`, the user starts the bot, and it has no clock."""

    def __init__(
        self,
        program: Program | None,
        seat: int,
        clock: Clock,
        log: Log,
        should_stop: Callable[[], bool],
    ) -> None:
        self.stream = Stream()
        self.process: Process | None = None
        self.last_seconds = 0.0
        """How long the last wait for it was."""
        self._seat, self._clock, self._should_stop = seat, clock, should_stop
        self._reserve = Reserve(clock)
        self._heard: dict[Game, list[int]] = {}
        """Each game's id on this stream, and how many of its events were sent."""
        self._last_id = 0
        self._finished: list[bytes] = []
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
                raise BotFault(Fault.CRASH, f"The bot {self._how_it_ended()} between messages.")
            raise BotFault(Fault.BAD_ANSWER, "The bot sent a message that was not asked for.")

    def game_over(self, game: Game) -> None:
        """It hears of this with the next message."""
        if heard := self._heard.pop(game, None):
            events = game.events_for(self._seat, heard[1])
            self._finished.append(encoding.encode_game_over(heard[0], events, game.encoded_result))

    @property
    def has_news(self) -> bool:
        return bool(self._finished)

    def ask(self, games: Sequence[Game]) -> list[Answer | None]:
        """Send one message, and return each game's answer."""
        decisions = [self._decision(game) for game in games]
        finished, self._finished = self._finished, []
        items = len(finished) + len(decisions)
        limit_ms = self._reserve.limit_ms(items) if self.process else NO_LIMIT_MS
        self.stream.send(
            encoding.encode_message(finished, decisions, limit_ms, self._clock.move_ms)
        )
        try:
            data = self._receive(limit_ms / 1000)
        except TimeoutError:
            raise BotFault(
                Fault.TIMEOUT,
                f"The bot did not answer {counted(len(games), 'decision')} within {limit_ms:,} ms.",
            ) from None
        if not isinstance(data, bytes):
            raise BotFault(Fault.CRASH, f"The bot {self._how_it_ended()} instead of answering.")
        self._reserve.settle(items, self.last_seconds)
        return _by_game(_parse(data), [self._heard[game][0] for game in games])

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

    def _decision(self, game: Game) -> bytes:
        state, seat, start = game.state, self._seat, b""
        if (heard := self._heard.get(game)) is None:
            self._last_id += 1
            heard = self._heard[game] = [self._last_id, 0]
            start = encoding.encode_start(
                seat, state.seat_count, game.cards, game.random_seeds[seat]
            )
        events = game.events_for(seat, heard[1])
        heard[1] += len(events)
        return encoding.encode_decision(
            heard[0], start, events, game.views.encode(seat), state.legal_moves
        )

    def _how_it_ended(self) -> str:
        if self.process and self.process.wait(0.5):
            return self.process.how_it_ended()
        return "closed its stream"


def _parse(data: bytes) -> Sequence[Answer]:
    if len(data) > MESSAGE_LIMIT:
        raise BotFault(
            Fault.LIMIT,
            f"The bot sent {len(data):,} bytes, and a message may have {MESSAGE_LIMIT:,}.",
        )
    try:
        message = BotMessage.FromString(data)
    except DecodeError:
        raise BotFault(Fault.BAD_ANSWER, "The bot sent bytes that are not a BotMessage.") from None
    if not message.HasField("answers"):
        sent = "a second Hello" if message.HasField("hello") else "an empty BotMessage"
        raise BotFault(Fault.BAD_ANSWER, f"The bot sent {sent} instead of Answers.")
    return message.answers.answers[:]


def _by_game(answers: Sequence[Answer], ids: list[int]) -> list[Answer | None]:
    by_id: dict[int, Answer | None] = dict.fromkeys(ids)
    for answer in answers:
        game_id = answer.game_id
        if by_id.get(game_id, answer) is not None:
            problem = "was answered twice" if game_id in by_id else "was not asked about"
            raise BotFault(
                Fault.BAD_ANSWER, f"The bot sent {shown(answer)}, and that game {problem}."
            )
        by_id[game_id] = answer
    return list(by_id.values())


def shown(answer: Answer) -> str:
    """An answer as the referee decoded it, without its texts."""
    kind = answer.WhichOneof("kind")
    choice = f", move_index: {answer.move_index}" if kind == "move_index" else ""
    return f"{{game_id: {answer.game_id}{', error: …' if kind == 'error' else choice}}}"
