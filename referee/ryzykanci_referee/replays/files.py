"""Replay files: the Replay message in protobuf's JSON mapping, with one event on each line."""

import json
import os
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from ryzykanci.rules.replay import BadReplay, Replay
from ryzykanci.v1 import game_pb2
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.files import read_bytes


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


def write_replay(path: Path, replay: game_pb2.Replay) -> None:
    """The file appears whole or not at all. Raises OSError.

    The unfinished file always has the same name, so a resumed run replaces what a kill left.
    """
    unfinished = path.with_suffix(".part")
    try:
        unfinished.write_bytes(replay_json(replay).encode())
        unfinished.replace(path)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise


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
        try:
            write_replay(path, unpack(packed))
        except OSError as error:
            raise HostFault(f"{path}: {error.strerror}. The run stopped here.") from None


def read_replay(path: Path) -> Replay:
    """The game in a file, not checked against the rules."""
    from ryzykanci import replay_files  # It takes 50 ms, and most runs read no replay.

    try:
        return replay_files.parse_replay(read_bytes(path, replay_files.SIZE_LIMIT), path)
    except BadReplay as error:
        raise BadInput(str(error)) from None
