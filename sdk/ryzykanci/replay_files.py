"""Reading replay files: the Replay message in protobuf's JSON mapping."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from ryzykanci.decoding import decode_replay
from ryzykanci.rules.replay import BadReplay, BrokenRules, Replay
from ryzykanci.text_files import decode_text
from ryzykanci.v1 import game_pb2

M = TypeVar("M", bound=Message)
SIZE_LIMIT = 2_000_000


def load_verified(path: Path) -> Replay:
    if path.is_dir():
        raise IsADirectoryError(f"{path}: this is a folder. Give a file in it.")
    with path.open("rb") as file:
        replay = parse_replay(file.read(SIZE_LIMIT + 1), path)
    try:
        replay.verify()
    except BrokenRules as error:
        raise BrokenRules(f"{path} breaks the rules: {error}.") from None
    return replay


def parse_replay(content: bytes, path: Path) -> Replay:
    """The game in a file's `content`, not checked against the rules. `path` is for the error."""
    try:
        if len(content) > SIZE_LIMIT:
            raise ValueError(f"it is larger than the limit of {SIZE_LIMIT:,} bytes")
        data = json.loads(decode_text(content))
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair would crash protobuf.
        message = _message(data)
        for key in ("players", "events"):
            if not getattr(message, key):
                raise ValueError(f"it has no {key}")
        replay = decode_replay(message)
        if len(message.random_seeds) != len(message.players):
            raise ValueError("randomSeeds must have one number for each player")
        return replay
    except (ValueError, TypeError, OverflowError, RecursionError, json_format.Error) as error:
        cause = str(error).split("\n")[0].rstrip(".")[:300]
        raise BadReplay(
            f"{path}: not a replay: {cause}. Give a whole file that --replays wrote."
        ) from None


def _message(data: dict[str, Any]) -> game_pb2.Replay:
    """protobuf's parser is slow, so the moves, which repeat in every game, come from a cache."""
    moves = {}
    events = data.get("events")
    for index, event in enumerate(events if isinstance(events, list) else ()):
        match event:
            case {"moved": {"move": move, "seat": int(seat), "note": str(note)} as fields} if (
                len(event),
                len(fields),
            ) == (1, 3) and (moved := _moved(json.dumps([seat, move]))):
                moves[index] = moved, note
                event.clear()
    message = _parsed(data, game_pb2.Replay())
    for index, (moved, note) in moves.items():
        message.events[index].moved.CopyFrom(moved)
        message.events[index].moved.note = note
    return message


@lru_cache(maxsize=8192)
def _moved(seat_and_move: str) -> game_pb2.Moved | None:
    """None if it is wrong. It is then parsed with the whole file, so the error says where it is."""
    seat, move = json.loads(seat_and_move)
    try:
        return _parsed({"seat": seat, "move": move}, game_pb2.Moved())
    except (ValueError, json_format.Error):
        return None


def _parsed(data: dict[str, Any], message: M) -> M:
    return json_format.ParseDict(_respelled(data, message.DESCRIPTOR), message)


def _respelled(data: Any, descriptor: Any) -> Any:
    """The same JSON, with its keys and enum names in the protocol's letter case."""
    if isinstance(data, list):
        return [_respelled(item, descriptor) for item in data]
    if isinstance(data, str) and hasattr(descriptor, "values_by_name"):
        return data.strip().upper()
    if not isinstance(data, dict) or not hasattr(descriptor, "fields"):
        return data
    fields = _fields(descriptor)
    respelled = {}
    for key, value in data.items():
        if field := fields.get(_folded(key)):
            key, value = field.json_name, _respelled(value, field.message_type or field.enum_type)
        if key in respelled:
            raise ValueError(f"{key} is given twice")
        respelled[key] = value
    return respelled


@lru_cache
def _fields(descriptor: Any) -> dict[str, Any]:
    return {_folded(field.name): field for field in descriptor.fields}


def _folded(key: str) -> str:
    return key.replace("_", "").lower()
