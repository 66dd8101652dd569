"""The adapter for `protocol = "lines"`: JSON lines to the bot, and a line back for each decision.

It runs in the referee, before the bot's clock starts and after it stops. A fault's `detail` names
the mistake, because only `check` shows a fault's hint.
"""

import re
from collections.abc import Sequence

from ryzykanci import Fault
from ryzykanci.v1.referee_pb2 import Answer, RefereeMessage
from ryzykanci_referee.bots.process.line_stream import LineStream
from ryzykanci_referee.bots.process.stopwatch import poll
from ryzykanci_referee.bots.process.stream import MESSAGE_LIMIT
from ryzykanci_referee.match.wire.answers import BotFault, Mistake
from ryzykanci_referee.match.wire.json_lines import as_lines
from ryzykanci_referee.text import counted, one_line

_ANSWER = re.compile(rb"(-?\d{1,9})(?:[ \t](.*))?", re.DOTALL)
_NEAR_MISS = re.compile(rb"""(\[1\] |["'\[({]|.*index\W+)?-?\d+(\.\d*)?\W*""", re.IGNORECASE)
_SHOWN = 80
_PROBE_SECONDS, _READER_SECONDS = 0.5, 0.01
_ONE_LINE = "Print one line for each decision: an index into legalMoves, like `2` or `2 a note`."
_BLANK = "and has printed a blank line in place of an answer."
_SILENT = (
    "but no answer came on its standard output. It may have forgotten to flush, "
    "or be reading all its input first."
)


class LinesTransport:
    def __init__(self, max_games: int) -> None:
        self.stream = LineStream(max_games)
        self.unanswered = 0
        """Finished games that were sent since its last answer. It may still be reading them."""
        self._move_counts: list[int] = []
        self._last_line = b""
        self._follows_finished = False
        self._cleared: set[str] = set()

    def send(self, message: bytes) -> None:
        parsed = RefereeMessage.FromString(message)
        self.unanswered += len(parsed.finished)
        self._follows_finished = self.unanswered > 0
        self._move_counts = [len(decision.legal_moves) for decision in parsed.decisions]
        self.stream.send(as_lines(parsed), len(parsed.decisions))

    def read(self, reply: bytes, ids: Sequence[int]) -> list[Answer | None]:
        lines = reply.split(b"\n") if reply else []
        found = [match for match in map(_ANSWER.fullmatch, lines) if match]
        if self.stream.overflowed or not len(lines) == len(found) == len(ids):
            raise self._bad(lines, len(ids))
        if lines:
            self.unanswered, self._last_line = 0, lines[-1]
        return [
            Answer(game_id=game, move_index=int(match[1]), note=_text(match[2] or b""))
            for game, match in zip(ids, found, strict=True)
        ]

    def doubts(self, answers: Sequence[Answer | None]) -> bool:
        """Whether to `rule_out_extra_lines`. Each reason counts once, since the wait is free time.

        A line too many, if it came late, would pass for the answer to the next decision.
        """
        pairs = zip(answers, self._move_counts, strict=True)
        reasons = {"after finished" if self._follows_finished else "first"} if answers else set()
        if any(answer and answer.move_index >= count for answer, count in pairs):
            reasons.add("illegal")
        is_new = not reasons <= self._cleared
        self._cleared |= reasons
        return is_new

    def rule_out_extra_lines(self) -> None:
        self.stream.waits_for_more(_PROBE_SECONDS)
        for reply in poll(self.stream.inbox, _READER_SECONDS)[0]:
            if isinstance(reply, bytes):
                raise self.unasked(reply)
            self.stream.inbox.put(None)

    def slow_start(self, seconds: float) -> BotFault:
        detail = f"The bot did not read its standard input within {seconds:.3g} s."
        return BotFault(Fault.NO_START, detail, "Read it in a loop, one line at a time.")

    def failed_start(self, how_it_ended: str) -> BotFault:
        detail = f"The bot {how_it_ended} before it read its standard input."
        return BotFault(Fault.NO_START, detail)

    def crash(self, detail: str) -> BotFault:
        if self.unanswered:
            hint = "A line has either `decision` or `finished`. Read on after a `finished` line."
            return Mistake(Fault.CRASH, f"{detail} It had just been sent a `finished` line.", hint)
        hint = "Keep reading lines until your input ends. The log may say why it stopped."
        return BotFault(Fault.CRASH, detail, hint)

    def unasked(self, reply: bytes) -> BotFault:
        return self._bad(reply.split(b"\n"), 0)

    def timeout(self, decisions: int, limit_ms: int) -> BotFault:
        """The bot is stopped afterwards."""
        stream, hint = self.stream, "Look for an endless loop, or think for less time."
        detail = f"The bot did not answer {counted(decisions, 'decision')} within {limit_ms:,} ms."
        if text := self._text_in(list(stream.lines)):
            return text
        if unended := bytes(stream.unended).strip():
            detail += f" It printed {_quoted(unended)} with no newline after it."
            hint = "End each answer with a newline."
        elif not stream.has_read_all(_PROBE_SECONDS / 2):
            if decisions == 1:  # Of many, a slow bot may have read only the first.
                detail += " It has stopped reading its standard input."
                hint = "Read every line, one at a time."
        elif stream.waits_for_more(_PROBE_SECONDS) and stream.inbox.empty():
            detail += f" It waits for more input, {_BLANK if stream.printed_blank else _SILENT}"
            hint = "Read one line, print the answer, and flush standard output. Then read the next."
        return BotFault(Fault.TIMEOUT, detail, hint)

    def _bad(self, lines: list[bytes], wanted: int) -> BotFault:
        if self.stream.overflowed:
            detail = f"The bot printed a line or a reply of more than {MESSAGE_LIMIT:,} bytes."
            hint = "End each answer with a newline, and cut notes at 1,000 characters."
            return Mistake(Fault.LIMIT, detail, hint)
        if text := self._text_in(lines):
            return text
        *_, before, extra = [self._last_line, *lines[: wanted + 1]]
        if not before:
            detail = f"The bot printed {_quoted(extra)} before it had read a decision."
            return Mistake(Fault.BAD_ANSWER, detail, "Read a line first, and then answer it.")
        mistake = "answered a `finished` line" if self._follows_finished else "answered twice"
        detail = f"The bot {mistake}: it printed {_quoted(before)} and then {_quoted(extra)}."
        return Mistake(Fault.BAD_ANSWER, detail, f"{_ONE_LINE} Print nothing for `finished`.")

    def _text_in(self, lines: list[bytes]) -> BotFault | None:
        line = next((line for line in lines if not _ANSWER.fullmatch(line)), None)
        if line is None:
            return None
        printed = f"The bot printed {_quoted(line)} on standard output"
        if _NEAR_MISS.fullmatch(line[:_SHOWN]):
            detail = f"{printed}, but an answer starts with a plain whole number."
            return Mistake(Fault.BAD_ANSWER, detail, _ONE_LINE)
        detail = f"{printed}, where only a move's index belongs. Use standard error for the rest."
        return Mistake(Fault.BAD_ANSWER, detail, _ONE_LINE)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _quoted(line: bytes) -> str:
    return f"`{one_line(_text(line[:_SHOWN]))}{'…' if len(line) > _SHOWN else ''}`"
