"""Reading a bot's answers, and saying what is wrong with a bad one."""

import re
from collections.abc import Sequence

from google.protobuf.message import DecodeError

from ryzykanci import Fault, Move
from ryzykanci.v1.referee_pb2 import Answer, BotMessage
from ryzykanci_referee.bots.process.stream import MESSAGE_LIMIT

_SPELLING = "Some libraries silently drop a misspelt field. In Node, use camelCase."
_REFUSED_BY_GRPC = re.compile(r"SERVER: Received message larger than max \((\d{1,10}) vs")


class BotFault(Exception):
    def __init__(self, fault: Fault, detail: str, hint: str = "") -> None:
        super().__init__(detail)
        self.fault, self.detail = fault, detail
        self.hint = hint
        """The likely cause, and what to change."""


class Mistake(BotFault):
    """Its cause is known, so no other advice fits."""


def _bad(detail: str, hint: str) -> BotFault:
    return BotFault(Fault.BAD_ANSWER, f"The bot sent {detail}.", hint)


def _too_large(size: int) -> BotFault:
    detail = f"The bot sent {size:,} bytes, and a message may have {MESSAGE_LIMIT:,}."
    return BotFault(Fault.LIMIT, detail, "Cut notes and errors at 1,000 characters.")


def too_large_in(log: str) -> BotFault | None:
    """gRPC refuses a very large message, and tells only the bot why. The bot may print that."""
    found = _REFUSED_BY_GRPC.search(log)
    return _too_large(int(found[1])) if found else None


def read_answers(data: bytes, ids: Sequence[int]) -> list[Answer | None]:
    """The answer for each game id. Raises the faults for which the process is stopped."""
    if len(data) > MESSAGE_LIMIT:
        raise _too_large(len(data))
    try:
        message = BotMessage.FromString(data)
    except DecodeError:
        hint = "Wrap Answers in a BotMessage, and keep notes valid UTF-8."
        raise _bad("bytes that are not a BotMessage", hint) from None
    if message.HasField("hello"):
        hint = "Send Hello once, and wrap Answers in a BotMessage."
        raise _bad("a second Hello instead of Answers", hint)
    if not message.HasField("answers"):
        hint = f"Set BotMessage.answers even when there is no decision. {_SPELLING}"
        raise _bad("an empty BotMessage instead of Answers", hint)
    by_id: dict[int, Answer | None] = dict.fromkeys(ids)
    for answer in message.answers.answers[:]:
        game_id = answer.game_id
        if by_id.get(game_id, answer) is not None:
            problem = "was answered twice" if game_id in by_id else "was not asked about"
            hint = (
                "Give one Answer for each Decision, with its game_id, and none for finished games."
            )
            shown = _shown(answer, game_id)
            raise _bad(
                f"{shown}, and that game {problem}",
                hint if game_id else f"game_id was not set. {_SPELLING}",
            )
        by_id[game_id] = answer
    return list(by_id.values())


def fault_in(answer: Answer | None, moves: Sequence[Move]) -> BotFault | None:
    """A fault that costs only the answer's own game."""
    if answer is None:
        hint = "Answer every Decision in a message, not only the first."
        return _bad("no answer for this game", hint)
    kind, index = answer.WhichOneof("kind"), answer.move_index
    if kind == "move_index" and 0 <= index < len(moves):
        return None
    if kind == "error":
        return BotFault(
            Fault.ERROR, answer.error or "The bot sent an empty error.", "Fix that error."
        )
    shown = _shown(answer, "…")  # Ids depend on max_games, and a replay must not.
    if kind is None:
        hint = f"Set move_index even when it is 0: it is in a oneof. {_SPELLING}"
        return _bad(f"{shown}, but it has neither move_index nor error", hint)
    if index < 0:
        hint = "A search that finds nothing may return -1. Pick from this Decision's legal_moves."
    elif index == len(moves):
        hint = "Indexes count from 0."
    elif any(getattr(move, "card", None) == index for move in moves):
        hint = "That is a card's number. Send the move's index in legal_moves."
    else:
        hint = "Send an index into this Decision's own legal_moves."
    return _bad(f"{shown}, but move_index must be from 0 to {len(moves) - 1}", hint)


def _shown(answer: Answer, game_id: object) -> str:
    """The answer as the referee decoded it, without its note and error text."""
    fields = {"move_index": f", move_index: {answer.move_index}", "error": ", error: …"}
    return f"{{game_id: {game_id}{fields.get(answer.WhichOneof('kind') or '', '')}}}"
