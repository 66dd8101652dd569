"""Bots and their versions."""

from fastapi import APIRouter, Response
from pydantic import Field

from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results.export import source_archive
from ryzykanci_referee.ladder.results.totals import totals_of
from ryzykanci_referee.ladder.views import bots
from ryzykanci_referee.ladder.views.bots import Bot, Log, Opponent, Rated, Statistics
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.parameters import Id, Paged, PathId, QueryId, RequestBody, file_of
from ryzykanci_referee.web.rendering import download
from ryzykanci_referee.web.site import MaybeUser, SignedIn, TheSite

router = APIRouter(tags=["bots"])


class Choice(RequestBody):
    version_id: Id | None = Field(description="Null withdraws the bot.")


@router.get("/bots")
def list_bots(site: TheSite, user: MaybeUser, paging: Paged, owner_id: QueryId = None) -> Page[Bot]:
    """Every bot, including withdrawn ones, newest first."""
    return site.read(bots.list_bots, user, paging, owner_id)


@router.get("/bots/{bot_id}")
def get_bot(bot_id: PathId, site: TheSite, user: MaybeUser) -> Bot:
    """A bot with its versions."""
    return site.read(bots.get_bot, bot_id, user)


@router.put("/bots/{bot_id}/active")
def choose_version(bot_id: PathId, asked: Choice, site: TheSite, user: SignedIn) -> Bot:
    """Choose which version of your bot plays."""
    with site.changing() as session:
        settings = site.ladder.settings
        bot = owners.choose_own_version(session, settings, user, bot_id, asked.version_id)
        return Bot.of(bot, user)


@router.get("/versions/{version_id}/statistics")
def get_statistics(version_id: PathId, site: TheSite) -> Statistics:
    """Where a version's points come from, and what each threat has cost it."""
    with site.ladder.reading() as session:
        version = owners.get_version(session, version_id)
        return bots.statistics(version.games, totals_of(session, version_id))


@router.get("/versions/{version_id}/opponents")
def list_opponents(version_id: PathId, site: TheSite, paging: Paged) -> Page[Opponent]:
    """A version's results against each bot on the ladder, most games first."""
    with site.ladder.reading() as session:
        version = owners.get_version(session, version_id)
        return paging.of(bots.opponents(session, totals_of(session, version.id)))


@router.get("/versions/{version_id}/ratings")
def list_ratings(version_id: PathId, site: TheSite, paging: Paged) -> Page[Rated]:
    """A version's rating after each match, newest first."""
    return site.read(bots.list_ratings, version_id, paging)


@router.get("/versions/{version_id}/logs")
def list_logs(version_id: PathId, site: TheSite, user: SignedIn, paging: Paged) -> Page[Log]:
    """What your bot printed in its latest matches, and why it forfeited."""
    with site.ladder.reading() as session:
        return bots.list_logs(session, bots.own_version(session, version_id, user), paging)


@router.get("/versions/{version_id}/source", **file_of("application/zip"))
def get_source(version_id: PathId, site: TheSite, user: SignedIn) -> Response:
    """Your bot's files, as the server stores them."""
    with site.ladder.reading() as session:
        version = bots.own_version(session, version_id, user)
        name = f"bot-{version.bot_id}-v{version.number}.zip"
        return download(source_archive(session, version), name, "application/zip")
