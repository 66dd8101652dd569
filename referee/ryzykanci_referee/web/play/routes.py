"""The pages and the API of play in the browser."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.lineup import plays
from ryzykanci_referee.ladder.play.practice import chosen_opponents
from ryzykanci_referee.ladder.results.standings import ladder_rows
from ryzykanci_referee.replays.viewer.prompts import EFFECTS
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.web.parameters import RequestBody, Text
from ryzykanci_referee.web.play.open_tables import OpenTables
from ryzykanci_referee.web.play.table import Sight, Table
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import MaybeUser, TheSite, address

GUEST_COOKIE = "ryzykanci_guest"
ACCOUNT_RATE = "20 per 10 minutes"
ADDRESS_RATE = "120 per 10 minutes"
"""For visitors who are not signed in. A class may share one address."""
_FIRST_OPPONENT = "random"


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.tables = OpenTables(app.state.site.ladder)
    with closing(app.state.tables.bots):
        yield


pages = APIRouter(include_in_schema=False)
router = APIRouter(tags=["tables"], lifespan=_lifespan)


async def _tables(request: Request) -> OpenTables:
    tables: OpenTables = request.app.state.tables
    return tables


async def _guest(request: Request, user: MaybeUser) -> str:
    """A browser is identified by a separate cookie, so that signing in does not lose a game."""
    if user and not user.by_cookie:
        return f"account {user.id}"
    return f"cookie {cookie}" if (cookie := request.cookies.get(GUEST_COOKIE)) else ""


Tables = Annotated[OpenTables, Depends(_tables)]
Guest = Annotated[str, Depends(_guest)]


async def _own_table(table_id: str, guest: Guest, tables: Tables) -> Table:
    if table := tables.of_guest(guest).get(table_id):
        return table
    raise HTTPException(
        404,
        "You have no such table. A table is cleared an hour after its last move, when a newer "
        "game replaces it, or when the server restarts. Start a new game.",
    )


OwnTable = Annotated[Table, Depends(_own_table)]
Since = Annotated[int, Query(ge=0, description="Leave out the first `since` steps.")]


class NewTable(RequestBody):
    opponents: list[Text] = Field(
        min_length=1, max_length=MAX_SEATS - 1, description="Bots, as owner/name or by name."
    )
    ends: Text | None = Field(
        None,
        description="If you have no room for another table, the id of the unfinished one to end. "
        "With any other text, you get 409 instead. With null, the one idle longest is ended.",
    )


class OpenedTable(BaseModel):
    id: str


class Choice(RequestBody):
    turn: int = Field(description="The table's latest `turn`.")
    move: int = Field(description="The `move` of one of the prompt's options.")


@router.post("/tables", status_code=201)
def open_table(
    asked: NewTable,
    request: Request,
    response: Response,
    site: TheSite,
    tables: Tables,
    user: MaybeUser,
    guest: Guest,
) -> OpenedTable:
    """Start an unrated game against bots. It belongs to your API token, or else to a cookie."""
    opponents = site.read(chosen_opponents, asked.opponents)
    if user:
        site.throttle.hit(ACCOUNT_RATE, "new games", user.id)
    else:
        site.throttle.hit(ADDRESS_RATE, "new games from your address", address(request))
    if not guest:
        cookie = secrets.token_urlsafe(24)
        site.set_cookie(request, response, GUEST_COOKIE, cookie, seconds=None)
        guest = f"cookie {cookie}"
    return OpenedTable(id=tables.open(guest, opponents, asked.ends))


@router.get("/tables/{table_id}")
def look_at_table(table: OwnTable, since: Since = 0) -> Sight:
    """What your seat may see. Ask again while its status is `waiting`."""
    return table.look(since)


@router.post("/tables/{table_id}/moves")
def make_move(choice: Choice, table: OwnTable, tables: Tables, since: Since = 0) -> Sight:
    """Make a move. A move for another turn is refused with 409, so it is safe to send twice."""
    if table.choose(choice.turn, choice.move):
        tables.bots.schedule(table)
    return table.look(since)


@router.get("/tables/{table_id}/story")
def table_story(table: OwnTable) -> dict[str, Any]:
    """The finished game for the replay viewer, with every hand and none of the bots' notes."""
    return story(table.replay(), private_seats=())


@pages.get("/play")
def lobby(request: Request, site: TheSite, tables: Tables, guest: Guest) -> HTMLResponse:
    asked = request.query_params.getlist("against")[: MAX_SEATS - 1]
    own = tables.of_guest(guest)
    unfinished = {key: table for key, table in own.items() if not table.is_closed}
    with site.ladder.reading() as session:
        chosen, refusals = [] if asked else [_FIRST_OPPONENT], []
        for name in asked:
            try:
                chosen += [entrant.label for entrant in chosen_opponents(session, [name])]
            except BadInput as refusal:
                refusals.append(str(refusal))
        return page(
            request,
            "play/lobby.html",
            rows=[row for row in ladder_rows(session) if plays(row.version)],
            chosen=chosen + [""] * (MAX_SEATS - 1 - len(chosen)),
            refusals=dict.fromkeys(refusals),
            unfinished=unfinished,
            must_end=unfinished == own and not tables.has_room(own),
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
