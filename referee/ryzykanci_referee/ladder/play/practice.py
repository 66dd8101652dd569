"""Unrated games against chosen bots. They work after the deadline too."""

from collections.abc import Callable, Sequence

from sqlalchemy import exists, select
from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.bots.builds import LadderBuilds, stored_program
from ryzykanci_referee.ladder.db.models import Bot, Kind, Practice, Version
from ryzykanci_referee.ladder.errors import Forbidden, LimitReached, found
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.owners import find_labelled, get_version
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.results.standings import active_versions, chosen_versions
from ryzykanci_referee.ladder.settings import Settings

MAX_QUEUED_DEALS = 4
"""For a match that is requested on the site."""


def find_playing(session: Session, name: str) -> Version:
    """An active version, by owner/name or by a name that only one bot has."""
    versions = {version.bot: version for version in chosen_versions(session)}
    if (bot := find_labelled(session, name, list(versions))).disqualified:
        raise BadInput(f"{bot.label} is disqualified.")
    return versions[bot]


def plan_practice(
    session: Session, settings: Settings, own: Version, opponents: Sequence[Version], deals: int
) -> PlannedMatch:
    """If no opponents are given, the yardsticks play."""
    yardsticks = [version for version in active_versions(session) if version.bot.owner_id is None]
    opponents = opponents or yardsticks[: settings.seats - 1]
    if not 0 < len(opponents) < MAX_SEATS:
        raise BadInput(f"Choose 1 to {MAX_SEATS - 1} opponents, not {len(opponents)}.")
    return PlannedMatch(tuple(map(Entrant.of, (own, *opponents))), deals, settings, Kind.PRACTICE)


def queue_practice(
    session: Session, settings: Settings, user: User, version_id: int, bots: list[int], deals: int
) -> Practice:
    """`bots` are the opponents' ids. An owner has one practice match at a time."""
    own = get_version(session, version_id)
    if own.bot.owner_id != user.owner_id:
        raise Forbidden("You can practise only with a bot of your own.")
    opponents = [_active_version(found(session.get(Bot, bot_id), "bot")) for bot_id in bots]
    planned = plan_practice(session, settings, own, opponents, deals)
    if session.scalar(select(exists().where(Practice.waiting, Practice.owner_id == user.owner_id))):
        raise LimitReached("Your last practice match is not over yet.", 30)
    versions = [entrant.version_id for entrant in planned.entrants]
    practice = Practice(owner_id=user.owner_id, asked_at=now(), versions=versions, deals=deals)
    session.add(practice)
    session.flush()
    return practice


def _active_version(bot: Bot) -> Version:
    if bot.active is None or bot.active.benched or bot.disqualified:
        raise Failed(f"{bot.label} is not playing now. Choose another bot.")
    return bot.active


def chosen_opponents(session: Session, names: Sequence[str]) -> list[Entrant]:
    """The bots that a person has chosen to play against."""
    versions = [find_playing(session, name) for name in names]
    if benched := next((version for version in versions if version.benched), None):
        raise BadInput(f"{benched.bot.label} is benched. Pick another bot.")
    return [Entrant.of(version) for version in versions]


def build_opponent(ladder: Ladder, digest: str, name: str, stop: Callable[[], bool]) -> Program:
    try:
        return LadderBuilds(ladder).build(stored_program(ladder, digest, name), stop)
    except NoResultFound:
        raise Failed(f"The owner of {name} has deleted it.") from None
