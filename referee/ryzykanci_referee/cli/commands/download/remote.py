"""Downloading from a contest site."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from google.protobuf import json_format
from pydantic import BaseModel

from ryzykanci.v1 import game_pb2
from ryzykanci_referee.cli.api_client import Server, saved_token
from ryzykanci_referee.cli.commands.download.source import Bot, Game, Only, Version
from ryzykanci_referee.errors import Failed

M = TypeVar("M", bound=BaseModel)
_PAGE_SIZE = 200


class RemoteSource:
    def __init__(self, address: str) -> None:
        self.server = Server(address)
        self._token = saved_token(self.server)
        if self._token:
            self.server.use(self._token)

    def bots(self) -> list[Bot]:
        return list(self._items(Bot, "/bots"))

    def own_id(self) -> int | None:
        with self._checking():
            return int(self.server.get("/me")["owner_id"]) if self._token else None

    def games(self, version: Version, only: Only | None) -> Iterator[Game]:
        return self._items(Game, "/games", version_id=version.id, only=only)

    def replay(self, game: Game, bot: Bot) -> game_pb2.Replay:
        with self._checking():
            data = self.server.get(f"/games/{game.id}/replay")
            replay = json_format.ParseDict(data, game_pb2.Replay(), ignore_unknown_fields=True)
            if len(replay.players) != len(game.seats) or not replay.events:
                raise ValueError("it is not this game")
            return replay

    def _items(self, model: type[M], path: str, **query: Any) -> Iterator[M]:
        cursor = None
        while True:
            with self._checking():
                page = self.server.get(path, **query, cursor=cursor, limit=_PAGE_SIZE)
                items = [model.model_validate(item) for item in page["items"]]
                following = page["next"] and int(page["next"])
                if following and cursor and following >= cursor:
                    raise ValueError("its pages would never end")
            yield from items
            if not (cursor := following):
                return

    @contextmanager
    def _checking(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError, json_format.Error):
            raise Failed(
                f"{self.server.address} gave an answer that a contest site does not give. "
                "Check the address."
            ) from None
