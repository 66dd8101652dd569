"""Stored games. A match is stored all at once, so no game is visible before its match is over."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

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
from ryzykanci_referee.ladder.errors import found
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.results.privacy import redacted
from ryzykanci_referee.ladder.views.paging import Page, Paging

Only = Literal["lost", "forfeited"]


class NamedVersion(BaseModel):
    bot_id: int
    name: str
    owner_id: int | None
    owner: str | None
    version_id: int
    version: int


class Seat(NamedVersion):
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
class VisibleReplay:
    """A replay, and what one reader may see of it."""

    packed: bytes
    names: tuple[str, ...]
    """The current names, since a nickname can change."""
    own_seats: frozenset[int]

    def replay(self) -> game_pb2.Replay:
        names = dict(enumerate(self.names))
        return redacted(self.packed, names, names.keys() - self.own_seats)


def list_games(
    session: Session,
    paging: Paging,
    version_id: int | None = None,
    only: Only | None = None,
    match_id: int | None = None,
) -> Page[Game]:
    if only and not version_id:
        raise BadInput(f"Give version_id too, to say which version {only} the games.")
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
    ids = paging.newest_first(session, query, column, int)
    return Page(items=_games(session, ids.items), next=ids.next)


def get_game(session: Session, game_id: int) -> Game:
    return found(next(iter(_games(session, [game_id])), None), "game")


def visible_replay(session: Session, game_id: int, user: User | None) -> VisibleReplay:
    return _replay(session, game_id, lambda owner: user is not None and user.may_read(owner))


def owners_replay(session: Session, game_id: int, owner_id: int | None) -> VisibleReplay:
    """As the site would show it to that owner. For the server's command line."""
    return _replay(session, game_id, lambda owner: owner == owner_id)


def _replay(
    session: Session, game_id: int, may_read: Callable[[int | None], bool]
) -> VisibleReplay:
    seats = get_game(session, game_id).seats
    return VisibleReplay(
        session.scalars(select(StoredGame.replay).filter_by(id=game_id)).one(),
        tuple(_label(seat, seats) for seat in seats),
        frozenset(n for n, seat in enumerate(seats) if may_read(seat.owner_id)),
    )


def _label(seat: Seat, table: Sequence[Seat]) -> str:
    """With its version, if another version of the bot is at the table."""
    label = f"{seat.owner}/{seat.name}" if seat.owner else seat.name
    versions = {other.version for other in table if other.bot_id == seat.bot_id}
    return f"{label} v{seat.version}" if len(versions) > 1 else label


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
