"""Downloading from a ladder on this machine."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from ryzykanci.v1 import game_pb2
from ryzykanci_referee.cli.commands.download.source import Bot, Game, Only, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.views import Session, bots, games
from ryzykanci_referee.ladder.views.paging import Page, Paging

M = TypeVar("M", bound=BaseModel)
_PAGE_SIZE = 200


class LocalSource:
    def __init__(self, folder: Path) -> None:
        self._ladder = Ladder(folder)

    def bots(self) -> list[Bot]:
        return list(self._items(Bot, lambda s, paging: bots.list_bots(s, None, paging, None)))

    def own_id(self) -> None:
        return None

    def games(self, version: Version, only: Only | None) -> Iterator[Game]:
        return self._items(Game, lambda s, paging: games.list_games(s, paging, version.id, only))

    def replay(self, game: Game, bot: Bot) -> game_pb2.Replay:
        with self._ladder.reading() as session:
            return games.owners_replay(session, game.id, bot.owner_id).replay()

    def _items(self, model: type[M], query: Callable[[Session, Paging], Page[Any]]) -> Iterator[M]:
        cursor = None
        while True:
            with self._ladder.reading() as session:
                page = query(session, Paging(cursor, _PAGE_SIZE))
            yield from (model.model_validate(item.model_dump()) for item in page.items)
            if (cursor := page.next) is None:
                return
