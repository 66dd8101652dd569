"""Where games are downloaded from. The models hold the fields of the API that a download reads."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, Protocol

from pydantic import BaseModel

from ryzykanci.v1 import game_pb2

Only = Literal["lost", "forfeited"]


class Version(BaseModel):
    id: int
    number: int


class Bot(BaseModel):
    id: int
    name: str
    owner_id: int | None
    owner: str | None
    versions: list[Version]

    @property
    def label(self) -> str:
        return f"{self.owner}/{self.name}" if self.owner else self.name


class Seat(BaseModel):
    bot_id: int


class Game(BaseModel):
    id: int
    kind: str
    played_at: datetime
    seats: list[Seat]


class Source(Protocol):
    def bots(self) -> list[Bot]: ...

    def own_id(self) -> int | None:
        """The id of the owner who is signed in, if anyone is."""

    def games(self, version: Version, only: Only | None) -> Iterator[Game]:
        """Newest first. It fetches each page when it gets there."""

    def replay(self, game: Game, bot: Bot) -> game_pb2.Replay:
        """As the site shows it. On this machine, that is as it shows it to the bot's owner."""
