"""The leaderboard, the finals, bots and games. What is the same for every reader is cached."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Annotated, Any, Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request, Response
from markupsafe import Markup
from pydantic import TypeAdapter

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.ladder.errors import found
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.play.practice import MAX_QUEUED_DEALS
from ryzykanci_referee.ladder.results.totals import totals_of
from ryzykanci_referee.ladder.views import bots, games, reviews
from ryzykanci_referee.ladder.views.comparison import LOSSES_AMONG, costliest_losses
from ryzykanci_referee.ladder.views.contest import Contest, Standing
from ryzykanci_referee.ladder.views.finals import Run, get_finals, list_runs
from ryzykanci_referee.ladder.views.lineup import Lineup, get_lineup
from ryzykanci_referee.ladder.views.paging import Paging
from ryzykanci_referee.rating.skill import Rating
from ryzykanci_referee.replays.viewer.story import story
from ryzykanci_referee.review.model import GameReview
from ryzykanci_referee.review.page import for_viewer
from ryzykanci_referee.web.charts import Scale, rating_plot
from ryzykanci_referee.web.parameters import PathId, QueryId
from ryzykanci_referee.web.rendering import download, fragment, page
from ryzykanci_referee.web.site import CACHE_SECONDS, MaybeUser, Site, TheSite
from ryzykanci_referee.web.standalone_viewer import standalone_viewer

router = APIRouter(include_in_schema=False)
_BOT_SECONDS, _GAMES_SHOWN, _OPPONENTS_SHOWN = 120, 15, 12
_JSON = TypeAdapter(dict[str, Any])
_story_limiter = CapacityLimiter(1)
"""A story costs as much as many pages. One is made at a time, so that pages stay fast."""


@router.get("/")
async def leaderboard_page(request: Request, site: TheSite) -> Response:
    return page(request, "site/leaderboard.html", **vars(await _board(site)))


@dataclass(frozen=True)
class _Board:
    contest: Contest
    runs: list[Run]
    table: Markup
    by_bot: dict[int, Standing]


async def _board(site: Site) -> _Board:
    def make() -> _Board:
        rows = site.ladder_standings()
        terms, runs = site.contest(None), site.read(list_runs)
        return _Board(terms, runs, _table(rows), {row.bot_id: row for row in rows})

    return await site.cache.await_get("/", CACHE_SECONDS, make)


@router.get("/finals")
async def finals_page(request: Request, site: TheSite, run: QueryId = None) -> Response:
    def make() -> dict[str, object]:
        finals = site.read(get_finals, run)
        rows = site.finals_standings(finals.run.id) if finals.run else []
        runs = site.read(list_runs)
        return {"finals": finals, "runs": runs, "podium": rows[:3], "table": _table(rows)}

    shown = await site.cache.await_get(("/finals", run), CACHE_SECONDS, make)
    return page(request, "site/finals.html", **shown)


def _table(rows: list[Standing]) -> Markup:
    scale = Scale.around(Rating(row.mu, row.sigma) for row in rows if not row.benched)
    return fragment("site/standings.html", rows=rows, scale=scale)


@dataclass(frozen=True)
class _BotPage:
    bot: bots.Bot
    version: bots.Version
    record: Markup
    lineup: Lineup | None
    """Only for the bot's owner."""


@router.get("/bots/{bot_id}")
async def bot_page(
    request: Request,
    site: TheSite,
    user: MaybeUser,
    bot_id: PathId,
    version: QueryId = None,
    baseline: QueryId = None,
    only: games.Only | None = None,
    cursor: QueryId = None,
    opponents: Annotated[Literal["all"] | None, Query()] = None,
) -> Response:
    make = partial(_bot_page, site, bot_id, version, baseline, only, cursor, opponents is not None)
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
    baseline: int | None,
    only: games.Only | None,
    cursor: int | None,
    all_opponents: bool,
    user: User | None,
) -> _BotPage:
    with site.ladder.reading() as session:
        bot = bots.get_bot(session, bot_id, user)
        wanted = (v for v in bot.versions if (v.number == number if number else v.active))
        version = found(next(wanted, None if number else bot.versions[-1]), "version")
        totals = totals_of(session, version.id)
        own = user if user and user.owner_id == bot.owner_id else None
        lineup = get_lineup(session, site.ladder.settings, own.owner_id) if own else None
        record = fragment(
            "site/bot_record.html",
            bot=bot,
            version=version,
            own=own is not None,
            comparison=site.comparison(session, version.id, baseline),
            practice_deals=MAX_QUEUED_DEALS,
            losses=costliest_losses(session, version.id),
            losses_among=LOSSES_AMONG,
            plot=rating_plot(session, bot.versions, version),
            statistics=bots.statistics(version.games, totals),
            opponents=bots.opponents(session, totals, None if all_opponents else _OPPONENTS_SHOWN),
            met=len(totals.met),
            games=games.list_games(session, Paging(cursor, _GAMES_SHOWN), version.id, only),
            only=only,
        )
    return _BotPage(bot, version, record, lineup)


@router.get("/games")
async def games_page(
    request: Request, site: TheSite, cursor: QueryId = None, match: QueryId = None
) -> Response:
    def make() -> Markup:
        played = site.read(games.list_games, Paging(cursor, 25), match_id=match)
        return fragment("site/games_list.html", games=played, match=match)

    listed = await site.cache.await_get(("/games", cursor, match), CACHE_SECONDS, make)
    return page(request, "site/games.html", listed=listed, match=match)


@router.get("/games/{game_id}")
def game_page(request: Request, site: TheSite, game_id: PathId) -> Response:
    game = site.read(games.get_game, game_id)
    review = site.read(reviews.review_status, game_id, site.service)
    story_url = f"/games/{game_id}/story"
    return page(request, "site/game.html", game=game, review=review, story_url=story_url)


@router.get("/games/{game_id}/story")
async def game_story(
    site: TheSite, user: MaybeUser, game_id: PathId, seats: bool = False
) -> Response:
    """The replay viewer's data, which is not part of the API. `seats` adds each seat's view."""
    visible = await to_thread.run_sync(site.read, games.visible_replay, game_id, user)
    review = await to_thread.run_sync(site.read, reviews.finished_review, game_id)
    body = await to_thread.run_sync(_story, visible, review, seats, limiter=_story_limiter)
    return Response(body, media_type="application/json")


@lru_cache(maxsize=32)
def _story(visible: games.VisibleReplay, review: GameReview | None, with_seats: bool) -> bytes:
    replay = decode_replay(visible.replay())
    told = story(replay, visible.own_seats, with_seats=with_seats)
    return _JSON.dump_json(told | ({"review": for_viewer(review, replay)} if review else {}))


@router.get("/games/{game_id}/offline")
async def game_offline(site: TheSite, user: MaybeUser, game_id: PathId) -> Response:
    visible = await to_thread.run_sync(site.read, games.visible_replay, game_id, user)
    review = await to_thread.run_sync(site.read, reviews.finished_review, game_id)
    html = await to_thread.run_sync(
        lambda: standalone_viewer(decode_replay(visible.replay()), review=review),
        limiter=_story_limiter,
    )
    return download(html.encode(), f"game-{game_id}.html", "text/html")
