"""The leaderboard, the finals, bots and games. What all readers see alike is cached."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup
from pydantic import TypeAdapter

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.ladder.results.totals import totals_of
from ryzykanci_referee.rating.skill import Rating
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.web.api import bots, contest, games
from ryzykanci_referee.web.api.common import Paging, PathId, QueryId, download, found
from ryzykanci_referee.web.api.contest import Contest, FinalsState, Standing
from ryzykanci_referee.web.charts import Scale, rating_plot
from ryzykanci_referee.web.rendering import fragment, page
from ryzykanci_referee.web.site import MaybeUser, Site, TheSite, User
from ryzykanci_referee.web.standalone_viewer import standalone_viewer

router = APIRouter(include_in_schema=False)
_BOT_SECONDS, _GAMES_SHOWN, _OPPONENTS_SHOWN = 120, 15, 12
_JSON = TypeAdapter(dict[str, Any])
_telling = CapacityLimiter(1)
"""A story is the work of many pages, which should not wait behind several."""


@router.get("/")
async def leaderboard_page(request: Request, site: TheSite) -> Response:
    return page(request, "site/leaderboard.html", **vars(await _board(site)))


@dataclass(frozen=True)
class _Board:
    contest: Contest
    finals: FinalsState
    table: Markup
    by_bot: dict[int, Standing]


async def _board(site: Site) -> _Board:
    def make() -> _Board:
        rows = contest.ladder_standings(site)
        terms, finals = contest.get_contest(site, None), contest.get_finals(site)
        return _Board(terms, finals, _table(rows), {row.bot_id: row for row in rows})

    return await site.cache.await_get("/", contest.BOARD_SECONDS, make)


@router.get("/finals")
async def finals_page(request: Request, site: TheSite) -> Response:
    def make() -> dict[str, object]:
        rows = contest.finals_standings(site)
        return {"finals": contest.get_finals(site), "podium": rows[:3], "table": _table(rows)}

    shown = await site.cache.await_get("/finals", contest.BOARD_SECONDS, make)
    return page(request, "site/finals.html", **shown)


def _table(rows: list[Standing]) -> Markup:
    scale = Scale.around(Rating(row.mu, row.sigma) for row in rows if not row.benched)
    return fragment("site/standings.html", rows=rows, scale=scale)


@dataclass(frozen=True)
class _BotPage:
    bot: bots.Bot
    version: bots.Version
    record: Markup


@router.get("/bots/{bot_id}")
async def bot_page(
    request: Request,
    site: TheSite,
    user: MaybeUser,
    bot_id: PathId,
    version: QueryId = None,
    only: games.Only | None = None,
    cursor: QueryId = None,
    opponents: Annotated[Literal["all"] | None, Query()] = None,
) -> Response:
    make = partial(_bot_page, site, bot_id, version, only, cursor, opponents is not None)
    # The page changes with the bot's row on the leaderboard, and seldom otherwise.
    row = (await _board(site)).by_bot.get(bot_id)
    stamp = row and (row.version, row.games, row.benched)
    shown = await site.cache.await_get(make.args[1:], _BOT_SECONDS, partial(make, None), stamp)
    if private := user is not None and user.may_read(shown.bot.owner_id):
        shown = await to_thread.run_sync(make, user)
    rank = row.rank if row and row.version == shown.version.number else None
    return page(request, "site/bot.html", private=private, rank=rank, **vars(shown))


def _bot_page(
    site: Site,
    bot_id: int,
    number: int | None,
    only: games.Only | None,
    cursor: int | None,
    all_opponents: bool,
    user: User | None,
) -> _BotPage:
    bot = bots.get_bot(bot_id, site, user)
    wanted = (v for v in bot.versions if (v.number == number if number else v.active))
    version = found(next(wanted, None if number else bot.versions[-1]), "version")
    played = games.list_games(site, Paging(cursor, _GAMES_SHOWN), version.id, only)
    with site.ladder.reading() as session:
        totals = totals_of(session, version.id)
        record = fragment(
            "site/bot_record.html",
            bot=bot,
            version=version,
            plot=rating_plot(session, bot.versions, version),
            statistics=bots.statistics(version.games, totals),
            opponents=bots.opponents(session, totals, None if all_opponents else _OPPONENTS_SHOWN),
            met=len(totals.met),
            games=played,
            only=only,
        )
    return _BotPage(bot, version, record)


@router.get("/games")
async def games_page(
    request: Request, site: TheSite, cursor: QueryId = None, match: QueryId = None
) -> Response:
    def make() -> Markup:
        played = games.list_games(site, Paging(cursor, 25), match_id=match)
        return fragment("site/games_list.html", games=played, match=match)

    listed = await site.cache.await_get(("/games", cursor, match), contest.BOARD_SECONDS, make)
    return page(request, "site/games.html", listed=listed, match=match)


@router.get("/games/{game_id}")
def game_page(request: Request, site: TheSite, game_id: PathId) -> Response:
    game = games.get_game(game_id, site)
    return page(request, "site/game.html", game=game, story_url=f"/games/{game_id}/story")


@router.get("/games/{game_id}/story")
async def game_story(
    site: TheSite, user: MaybeUser, game_id: PathId, seats: bool = False
) -> Response:
    """For the viewer alone, and so not in the API. It asks for `seats` when it needs them."""
    showing = await to_thread.run_sync(games.showing, site, game_id, user)
    told = await to_thread.run_sync(_story, showing, seats, limiter=_telling)
    return Response(told, media_type="application/json")


@lru_cache(maxsize=32)
def _story(showing: games.Showing, with_seats: bool) -> bytes:
    return _JSON.dump_json(
        story(decode_replay(showing.replay()), showing.own_seats, with_seats=with_seats)
    )


@router.get("/games/{game_id}/offline")
async def game_offline(site: TheSite, user: MaybeUser, game_id: PathId) -> Response:
    showing = await to_thread.run_sync(games.showing, site, game_id, user)
    html = await to_thread.run_sync(
        lambda: standalone_viewer(decode_replay(showing.replay())), limiter=_telling
    )
    return download(html.encode(), f"game-{game_id}.html", "text/html")
