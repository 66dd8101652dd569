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
from ryzykanci_referee.ladder.people import lineup
from ryzykanci_referee.ladder.people.owners import find_labelled, get_version
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.results.standings import chosen_versions, playing_versions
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
    session: Session,
    settings: Settings,
    own: Version,
    opponents: Sequence[Version],
    deals: int,
    yardsticks: bool | None = None,
) -> PlannedMatch:
    """`yardsticks` fills the ladder's table with those. None does so if there are no opponents."""
    if yardsticks or (yardsticks is None and not opponents):
        free = [v for v in playing_versions(session) if not v.bot.owner and v not in opponents]
        opponents = [*opponents, *free[: max(0, settings.seats - 1 - len(opponents))]]
    if not 0 < len(opponents) < MAX_SEATS:
        raise BadInput(f"Choose 1 to {MAX_SEATS - 1} opponents, not {len(opponents)}.")
    return PlannedMatch(tuple(map(Entrant.of, (own, *opponents))), deals, settings, Kind.PRACTICE)


def queue_practice(
    session: Session,
    settings: Settings,
    user: User,
    version_ids: list[int],
    bot_ids: list[int],
    deals: int,
    yardsticks: bool | None,
) -> Practice:
    """Of any versions of the user's own, and of bots that play. An owner has one at a time."""
    own = [get_version(session, version_id) for version_id in version_ids]
    if any(version.bot.owner_id != user.owner_id for version in own):
        raise Forbidden("You can practise only with a bot of your own.")
    others = [_playing_version(found(session.get(Bot, bot_id), "bot")) for bot_id in bot_ids]
    planned = plan_practice(session, settings, own[0], own[1:] + others, deals, yardsticks)
    if session.scalar(select(exists().where(Practice.waiting, Practice.owner_id == user.owner_id))):
        raise LimitReached("Your last practice match is not over yet.", 30)
    versions = [entrant.version_id for entrant in planned.entrants]
    practice = Practice(owner_id=user.owner_id, asked_at=now(), versions=versions, deals=deals)
    session.add(practice)
    session.flush()
    return practice


def _playing_version(bot: Bot) -> Version:
    if (version := lineup.playing_version(bot)) is None:
        raise Failed(f"{bot.label} is {lineup.bot_state(bot)}. Choose another bot.")
    return version


def chosen_opponents(session: Session, names: Sequence[str]) -> list[Entrant]:
    """The bots that a person has chosen to play against."""
    versions = [find_playing(session, name) for name in names]
    if out := next((version for version in versions if not lineup.plays(version)), None):
        raise BadInput(f"{out.bot.label} is {lineup.state_of(out)}. Pick another bot.")
    return [Entrant.of(version) for version in versions]


def build_opponent(ladder: Ladder, digest: str, name: str, stop: Callable[[], bool]) -> Program:
    try:
        return LadderBuilds(ladder).build(stored_program(ladder, digest, name), stop)
    except NoResultFound:
        raise Failed(f"The owner of {name} has deleted it.") from None
