"""For admins: benching and disqualifying bots, choosing their versions, and shared code."""

from pydantic import Field

from ryzykanci_referee.ladder.bots import rulings
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results import shared_code
from ryzykanci_referee.ladder.views.bots import Bot, Version
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.api.bots import Choice
from ryzykanci_referee.web.parameters import Paged, PathId, RequestBody, Text
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()


class Bench(RequestBody):
    reason: Text | None = Field(description="The owner sees it. Null lets the bot play again.")


class Disqualification(Bench):
    pass


@router.put("/versions/{version_id}/bench")
def bench_version(version_id: PathId, asked: Bench, site: TheSite, admin: Admin) -> Version:
    """Stop a version from playing, on the ladder and in new finals, or let it play again."""
    with site.changing() as session:
        reason = None if asked.reason is None else asked.reason or "The organiser benched it."
        rulings.bench(session, admin, version := owners.get_version(session, version_id), reason)
        return Version.of(version, private=True)


@router.put("/bots/{bot_id}/disqualification")
def disqualify_bot(bot_id: PathId, asked: Disqualification, site: TheSite, admin: Admin) -> Bot:
    """Take every version of a bot out of the ladder and of every run of the finals, or undo it."""
    with site.changing() as session:
        rulings.disqualify(session, admin, bot := owners.get_bot(session, bot_id), asked.reason)
        return Bot.of(bot, admin)


@router.put("/bots/{bot_id}/active")
def impose_version(bot_id: PathId, asked: Choice, site: TheSite, admin: Admin) -> Bot:
    """Choose which version of anyone's bot plays, or withdraw it, even after the deadline."""
    with site.changing() as session:
        bot = owners.get_bot(session, bot_id)
        version = owners.version_of(bot, asked.version_id)
        rulings.impose_version(session, admin, site.ladder.settings, bot, version)
        return Bot.of(bot, admin)


@router.get("/shared-code")
def list_shared_code(site: TheSite, paging: Paged) -> Page[shared_code.Hint]:
    """Bots that import a bundled bot, or share a file with one or with another team's bot."""
    return paging.of(site.read(shared_code.hints))
