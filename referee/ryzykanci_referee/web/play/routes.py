"""The pages and the API of play in the browser."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.ladder.play.practice import chosen_opponents
from ryzykanci_referee.ladder.results.standings import ladder_rows
from ryzykanci_referee.replays.viewer.prompts import EFFECTS
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.web.api.common import RequestBody
from ryzykanci_referee.web.parameters import Text
from ryzykanci_referee.web.play.room import Room
from ryzykanci_referee.web.play.table import Sight, Table
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import MaybeUser, TheSite, address

GUEST_COOKIE = "ryzykanci_guest"
ACCOUNT_RATE = "20 per 10 minutes"
ADDRESS_RATE = "120 per 10 minutes"
"""For those who are not signed in. A class may share one address."""
_FIRST_OPPONENT = "random"


@asynccontextmanager
async def _open_room(app: FastAPI) -> AsyncIterator[None]:
    app.state.room = room = Room(app.state.site.ladder)
    try:
        yield
    finally:
        room.close()


pages = APIRouter(include_in_schema=False)
api = APIRouter(tags=["tables"], lifespan=_open_room)


async def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


async def _guest(request: Request, user: MaybeUser) -> str:
    """A browser goes by a cookie of its own, so that signing in does not lose a game."""
    if user and not user.by_cookie:
        return f"account {user.id}"
    return f"cookie {cookie}" if (cookie := request.cookies.get(GUEST_COOKIE)) else ""


TheRoom = Annotated[Room, Depends(_room)]
Guest = Annotated[str, Depends(_guest)]


async def _own_table(table_id: str, guest: Guest, room: TheRoom) -> Table:
    if table := room.tables_of(guest).get(table_id):
        return table
    raise HTTPException(
        404,
        "You have no such table. A table is cleared an hour after its last move, or when the "
        "server restarts. Start a new game.",
    )


OwnTable = Annotated[Table, Depends(_own_table)]
Since = Annotated[int, Query(ge=0, description="Leave out this many steps.")]


class NewTable(RequestBody):
    opponents: list[Text] = Field(
        min_length=1, max_length=MAX_SEATS - 1, description="Bots, as owner/name or by name."
    )


class OpenedTable(BaseModel):
    id: str


class Choice(RequestBody):
    turn: int = Field(description="As the table last gave it.")
    move: int = Field(description="That of one of the prompt's options.")


@api.post("/tables", status_code=201)
def open_table(
    asked: NewTable,
    request: Request,
    response: Response,
    site: TheSite,
    room: TheRoom,
    user: MaybeUser,
    guest: Guest,
) -> OpenedTable:
    """Start an unrated game against bots. It is yours by your token, or else by a cookie."""
    opponents = site.read(chosen_opponents, asked.opponents)
    if user:
        site.throttle.hit(ACCOUNT_RATE, "new games", user.id)
    else:
        site.throttle.hit(ADDRESS_RATE, "new games from your address", address(request))
    if not guest:
        cookie = secrets.token_urlsafe(24)
        secure = request.headers.get("origin", str(request.url)).startswith("https:")
        response.set_cookie(GUEST_COOKIE, cookie, httponly=True, secure=secure)
        guest = f"cookie {cookie}"
    return OpenedTable(id=room.open(guest, opponents))


@api.get("/tables/{table_id}")
def look_at_table(table: OwnTable, since: Since = 0) -> Sight:
    """What your seat may see. Ask again while its status is `waiting`."""
    return table.look(since)


@api.post("/tables/{table_id}/moves")
def make_move(choice: Choice, table: OwnTable, room: TheRoom, since: Since = 0) -> Sight:
    """A move for any turn but the present one is refused with 409, so it is safe to send twice."""
    room.choose(table, choice.turn, choice.move)
    return table.look(since)


@api.get("/tables/{table_id}/story")
def table_story(table: OwnTable) -> dict[str, Any]:
    """The finished game for the replay viewer, with every hand and none of the bots' notes."""
    return story(table.replay(), private_seats=())


@pages.get("/play")
def lobby(request: Request, site: TheSite, room: TheRoom, guest: Guest) -> HTMLResponse:
    with site.ladder.reading() as session:
        bots = {r.version.bot.label: r.rank for r in ladder_rows(session) if not r.version.benched}
    asked = [name for name in request.query_params.getlist("against") if name in bots]
    chosen = (asked or [_FIRST_OPPONENT]) + [""] * MAX_SEATS
    tables = room.tables_of(guest)
    return page(
        request,
        "play/lobby.html",
        bots=bots,
        chosen=chosen[: MAX_SEATS - 1],
        unfinished={key: table.names[1:] for key, table in tables.items() if not table.is_closed},
        effects=EFFECTS,
    )


@pages.get("/play/{table_id}")
def table_page(request: Request, table_id: str, table: OwnTable) -> HTMLResponse:
    again = urlencode([("against", entrant.label) for entrant in table.opponents.values()])
    return page(request, "play/table.html", table_id=table_id, again=again, effects=EFFECTS)


@pages.get("/play/{table_id}/replay")
def table_replay_page(request: Request, table_id: str, table: OwnTable) -> HTMLResponse:
    names = table.replay().players[1:]
    return page(request, "play/replay.html", table_id=table_id, names=names)
