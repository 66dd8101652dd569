"""The protocol's messages as they are, on a gRPC stream."""

from collections.abc import Sequence

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer
from ryzykanci_referee.bots.process.stream import Stream
from ryzykanci_referee.match.wire.answers import BotFault, read_answers
from ryzykanci_referee.text import counted

_KEEP_GOING = "Keep answering until the referee ends the stream. The log may say why it stopped."


class GrpcTransport:
    unanswered = 0

    def __init__(self, sandboxed: bool) -> None:
        self.stream = Stream(sandboxed)

    def send(self, message: bytes) -> None:
        self.stream.send(message)

    def read(self, reply: bytes, ids: Sequence[int]) -> list[Answer | None]:
        return read_answers(reply, ids)

    def slow_start(self, seconds: float) -> BotFault:
        return self._no_start(f"did not say Hello within {seconds:.3g} s")

    def failed_start(self, how_it_ended: str) -> BotFault:
        return self._no_start(f"{how_it_ended} before it said Hello")

    def crash(self, detail: str) -> BotFault:
        return BotFault(Fault.CRASH, detail, _KEEP_GOING)

    def unasked(self, reply: bytes) -> BotFault:
        hint = "Send exactly one Answers for each RefereeMessage, with all its answers in it."
        return BotFault(Fault.BAD_ANSWER, "The bot sent a message that was not asked for.", hint)

    def timeout(self, decisions: int, limit_ms: int) -> BotFault:
        return BotFault(
            Fault.TIMEOUT,
            f"The bot did not answer {counted(decisions, 'decision')} within {limit_ms:,} ms.",
            "Look for an endless loop, or an answer that is never sent."
            if decisions
            else "A message with no decisions needs an answer too: an empty Answers.",
        )

    def _no_start(self, problem: str) -> BotFault:
        refusal = f": {self.stream.refusal}" if self.stream.refusal else ""
        return BotFault(Fault.NO_START, f"The bot {problem}{refusal}.")
