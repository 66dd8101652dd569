"""The folder that downloaded games go to."""

import os
from datetime import UTC
from pathlib import Path

from ryzykanci.v1 import game_pb2
from ryzykanci_referee.cli.commands.download.source import Game
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.replays.files import write_replay


class DownloadFolder:
    """A file's name is all that says which game it is, so other files can share the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"{folder}: {error.strerror}. Give a folder for the games.") from None
        if not os.access(folder, os.W_OK):
            raise BadInput(f"{folder}: it cannot be written to. Give another folder.")

    def path(self, game: Game) -> Path:
        """Made of numbers alone. The time tells this game from one of another ladder."""
        at = game.played_at.astimezone(UTC)
        return self._folder / f"game-{game.id:06}-{at:%Y%m%d-%H%M%S}.json"

    def save(self, game: Game, replay: game_pb2.Replay) -> None:
        try:
            write_replay(self.path(game), replay)
        except OSError as error:
            raise HostFault(f"{self.path(game)}: {error.strerror}.") from None
