"""Stored games. A match is stored whole, so none is seen before its match is over."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel
from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci import Fault
from ryzykanci.v1 import game_pb2
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import (
    Bot,
    Owner,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Version,
)
from ryzykanci_referee.ladder.results.privacy import redacted
from ryzykanci_referee.replays.files import replay_json
from ryzykanci_referee.web.api.common import Page, Paged, PathId, QueryId, download, found
from ryzykanci_referee.web.site import MaybeUser, Site, TheSite, User

router = APIRouter(tags=["games"])
Only = Literal["lost", "forfeited"]


class Seat(BaseModel):
    bot_id: int
    name: str
    owner_id: int | None
    owner: str | None
    version_id: int
    version: int
    place: int
    won: bool
    score: int
    fault: str | None


class Game(BaseModel):
    id: int
    match_id: int
    kind: str
    played_at: datetime
    seats: list[Seat]


@dataclass(frozen=True)
class Showing:
    """A replay, and what one reader may see of it."""

    packed: bytes
    names: tuple[str, ...]
    """Today's, since a nickname can change."""
    own_seats: frozenset[int]

    def replay(self) -> game_pb2.Replay:
        names = dict(enumerate(self.names))
        return redacted(self.packed, names, names.keys() - self.own_seats)


@router.get("/games")
def list_games(
    site: TheSite,
    paging: Paged,
    version_id: QueryId = None,
    only: Only | None = None,
    match_id: QueryId = None,
) -> Page[Game]:
    """Newest first. With `version_id`, `only` keeps those that it did not win, or forfeited."""
    if only and not version_id:
        raise BadInput(f"Say with version_id who {only} them.")
    query, column = select(StoredGame.id), StoredGame.id
    if version_id:
        column = StoredSeat.game_id
        query = select(column).where(StoredSeat.version_id == version_id).distinct()
    if only:
        query = query.where(~StoredSeat.won if only == "lost" else StoredSeat.fault.is_not(None))
    if match_id:
        query = query.where(
            column.in_(select(StoredGame.id).filter_by(match_id=match_id).correlate(None))
        )
    with site.ladder.reading() as session:
        ids, more = paging.newest_first(session, query, column)
        return Page(items=_games(session, ids), next=more)


@router.get("/games/{game_id}")
def get_game(game_id: PathId, site: TheSite) -> Game:
    """A game's result."""
    with site.ladder.reading() as session:
        return _game(session, game_id)


@router.get("/games/{game_id}/replay")
def get_replay(game_id: PathId, site: TheSite, user: MaybeUser) -> Response:
    """The file that `ryzykanci replay` reads, with the notes and fault details of your own bots."""
    text = replay_json(showing(site, game_id, user).replay())
    return download(text.encode(), f"game-{game_id}.json", "application/json")


def showing(site: Site, game_id: int, user: User | None) -> Showing:
    with site.ladder.reading() as session:
        seats = _game(session, game_id).seats
        return Showing(
            session.scalars(select(StoredGame.replay).filter_by(id=game_id)).one(),
            tuple(f"{seat.owner}/{seat.name}" if seat.owner else seat.name for seat in seats),
            frozenset(n for n, seat in enumerate(seats) if user and user.may_read(seat.owner_id)),
        )


def _game(session: Session, game_id: int) -> Game:
    return found(next(iter(_games(session, [game_id])), None), "game")


_SEATS = (
    select(
        StoredSeat.__table__,
        Version.bot_id,
        Version.number.label("version"),
        Bot.name,
        Bot.owner_id,
        Owner.name.label("owner"),
    )
    .join(Version, Version.id == StoredSeat.version_id)
    .join(Bot, Bot.id == Version.bot_id)
    .outerjoin(Owner, Owner.id == Bot.owner_id)
    .order_by(StoredSeat.game_id, StoredSeat.seat)
)
_GAMES = (
    select(StoredGame.id, StoredGame.match_id, StoredMatch.kind, StoredMatch.played_at)
    .join(StoredMatch)
    .order_by(StoredGame.id.desc())
)


def _games(session: Session, ids: Sequence[int]) -> list[Game]:
    seats = defaultdict(list)
    for seat in session.execute(_SEATS.where(StoredSeat.game_id.in_(ids))):
        fault = str(Fault(seat.fault)) if seat.fault else None
        seats[seat.game_id].append(Seat.model_validate(seat._asdict() | {"fault": fault}))
    games = session.execute(_GAMES.where(StoredGame.id.in_(ids)))
    return [Game(**game._asdict(), seats=seats[game.id]) for game in games]
