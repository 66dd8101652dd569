"""Bots and their versions."""

from fastapi import APIRouter, Response
from pydantic import Field

from ryzykanci_referee.ladder.errors import NotFound
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results.export import source_archive
from ryzykanci_referee.ladder.results.totals import totals_of
from ryzykanci_referee.ladder.views import bots
from ryzykanci_referee.ladder.views.bots import Bot, Log, Opponent, Rated, Statistics
from ryzykanci_referee.ladder.views.comparison import Comparison, Loss, costliest_losses
from ryzykanci_referee.ladder.views.lineup import Lineup, get_lineup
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


@router.get("/me/lineup")
def get_my_lineup(site: TheSite, user: SignedIn) -> Lineup:
    """Which of your versions play, why the others do not, and what you can go back to."""
    return site.read(get_lineup, site.ladder.settings, user.owner_id)


@router.put("/bots/{bot_id}/active")
def choose_version(bot_id: PathId, asked: Choice, site: TheSite, user: SignedIn) -> Bot:
    """Choose which version of your bot plays."""
    with site.changing() as session:
        settings = site.ladder.settings
        bot = owners.choose_own_version(session, settings, user, bot_id, asked.version_id)
        return Bot.of(bot, user)


@router.get("/versions/{version_id}/comparison")
def get_comparison(version_id: PathId, site: TheSite, baseline: QueryId = None) -> Comparison:
    """Whether a version is better than the one before, or than the version numbered `baseline`."""
    if (comparison := site.read(site.comparison, version_id, baseline)) is None:
        raise NotFound("This is the bot's first version, so there is none before it.")
    return comparison


@router.get("/versions/{version_id}/losses")
def list_losses(version_id: PathId, site: TheSite, paging: Paged) -> Page[Loss]:
    """The few recent ladder games that a version lost by the most points, without forfeits."""
    return paging.of(site.read(costliest_losses, version_id))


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
def list_logs(
    version_id: PathId, site: TheSite, user: SignedIn, paging: Paged, match_id: QueryId = None
) -> Page[Log]:
    """What your bot printed in its latest matches and in your practice, and why it forfeited."""
    with site.ladder.reading() as session:
        version = bots.own_version(session, version_id, user)
        return bots.list_logs(session, version, paging, match_id)


@router.get("/versions/{version_id}/source", **file_of("application/zip"))
def get_source(version_id: PathId, site: TheSite, user: SignedIn) -> Response:
    """Your bot's files, as the server stores them."""
    with site.ladder.reading() as session:
        version = bots.own_version(session, version_id, user)
        name = f"bot-{version.bot_id}-v{version.number}.zip"
        return download(source_archive(session, version), name, "application/zip")
