"""Replay files: the Replay message in protobuf's JSON mapping, with one event on each line."""

import json
import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from ryzykanci.decoding import decode_replay
from ryzykanci.rules.replay import Replay
from ryzykanci.v1 import game_pb2
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.files import read_text
from ryzykanci_referee.text import folded

SIZE_LIMIT = 2_000_000


def unpack(packed: bytes) -> game_pb2.Replay:
    """The message in a Record's `replay`."""
    return game_pb2.Replay.FromString(zlib.decompress(packed))


def as_dict(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


@lru_cache(maxsize=4096)
def _event_line(event: bytes) -> str:
    return _line(as_dict(game_pb2.Event.FromString(event)))


def replay_json(replay: game_pb2.Replay) -> str:
    events = ",\n    ".join([_event_line(event.SerializeToString()) for event in replay.events])
    return (
        f'{{\n  "players": {_line(list(replay.players))},\n'
        f'  "events": [\n    {events}\n  ],\n'
        f'  "result": {_line(as_dict(replay.result))},\n'
        f'  "randomSeeds": {_line(list(replay.random_seeds))}\n}}\n'
    )


class ReplayFolder:
    """Where --replays go: one *.json for each game, and no other.

    Replays that are there already are deleted with `overwrite`, and kept with `resume`.
    """

    def __init__(
        self, folder: Path, games: int, overwrite: bool = False, *, resume: bool = False
    ) -> None:
        self.folder = folder
        self._digits = max(6, len(str(games)))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            old = list(folder.glob("*.json"))
            reused = overwrite or resume
            if old and not (reused and all(path.match("game-[0-9]*.json") for path in old)):
                advice = "" if reused else ", or add --overwrite to replace the replays in it"
                raise BadInput(
                    f"{folder}: it holds .json files already. Give a new folder{advice}."
                )
            if not os.access(folder, os.W_OK):
                raise BadInput(f"{folder}: it cannot be written to. Give another folder.")
            if not resume:
                for path in old:
                    path.unlink()
        except OSError as error:
            raise BadInput(f"{folder}: {error.strerror}. Give a folder for the replays.") from None

    def path(self, number: int) -> Path:
        return self.folder / f"game-{number:0{self._digits}}.json"

    def save(self, number: int, packed: bytes) -> None:
        path = self.path(number)
        unfinished = path.with_suffix(".part")
        try:
            unfinished.write_bytes(replay_json(unpack(packed)).encode())
            unfinished.replace(path)
        except OSError as error:
            unfinished.unlink(missing_ok=True)
            raise HostFault(f"{path}: {error.strerror}. The run stopped here.") from None


def read_replay(path: Path) -> Replay:
    text = read_text(path, SIZE_LIMIT)
    try:
        data = json.loads(text)
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        json.dumps(data, ensure_ascii=False).encode()  # Half a surrogate pair would crash protobuf.
        message = json_format.ParseDict(
            _respelled(data, game_pb2.Replay.DESCRIPTOR), game_pb2.Replay()
        )
        for key in ("players", "events"):
            if not getattr(message, key):
                raise ValueError(f"it has no {key}")
        replay = decode_replay(message)
        if len(message.random_seeds) != len(message.players):
            raise ValueError("randomSeeds must have one number for each player")
        return replay
    except (ValueError, TypeError, OverflowError, RecursionError, json_format.Error) as error:
        cause = str(error).split("\n")[0].rstrip(".")[:300]
        raise BadInput(
            f"{path}: not a replay: {cause}. Give a whole file that --replays wrote."
        ) from None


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
        if field := fields.get(key.replace("_", "").lower()):
            key, value = field.json_name, _respelled(value, field.message_type or field.enum_type)
        if key in respelled:
            raise ValueError(f"{key} is given twice")
        respelled[key] = value
    return respelled


@lru_cache
def _fields(descriptor: Any) -> dict[str, Any]:
    return {folded(field.name): field for field in descriptor.fields}
