"""Owners, and their choice of which versions play."""

import unicodedata
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.program import NAME_LIMIT
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Bot, Owner, Version
from ryzykanci_referee.ladder.errors import Forbidden, found
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import lineup
from ryzykanci_referee.ladder.people.deadlines import require_open
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import one_line, suggestion


def name_key(name: str) -> str:
    """Names that differ only in letter case or spacing are the same."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold()


def owner_called(session: Session, name: str) -> Owner | None:
    return session.scalar(select(Owner).where(Owner.key == name_key(one_line(name))))


def find_owner(session: Session, name: str) -> Owner:
    if owner := owner_called(session, name):
        return owner
    near = suggestion(name, session.scalars(select(Owner.name)))
    raise BadInput(f"This ladder has no owner called {name}.{near}")


def get_owner(session: Session, owner_id: int) -> Owner:
    return found(session.get(Owner, owner_id), "owner")


def all_owners(session: Session) -> Sequence[Owner]:
    return session.scalars(select(Owner).where(~Owner.deleted).order_by(Owner.key)).all()


def enrol(session: Session, name: str) -> Owner:
    """The owner of that name, who is added if new."""
    tidy = unicodedata.normalize("NFC", one_line(name))
    if not 0 < len(tidy) <= NAME_LIMIT:
        raise BadInput(f"An owner's name has 1 to {NAME_LIMIT} characters, not {len(tidy)}.")
    if (owner := owner_called(session, tidy)) is None:
        session.add(owner := Owner(name=tidy, key=name_key(tidy)))
        session.flush()
    return owner


def bot_called(owner: Owner, name: str) -> Bot | None:
    return next((bot for bot in owner.bots if name_key(bot.name) == name_key(name)), None)


def bot_for(owner: Owner, name: str, settings: Settings) -> Bot | None:
    """The bot that a submission with this name replaces. None if it is a new bot."""
    same = bot_called(owner, name)
    if settings.bots_per_owner == 1 and owner.bots and not (same and same.active):
        return next((bot for bot in owner.bots if bot.active), same or owner.bots[-1])
    return same


def bot_to_replace(owner: Owner, name: str, settings: Settings) -> Bot | None:
    """Like `bot_for`, but it refuses one bot too many."""
    require_room(owner, bot := bot_for(owner, name, settings), settings)
    return bot


def may_add_bot(owner: Owner, settings: Settings) -> bool:
    """With a limit of one, every submission replaces the owner's bot, even a withdrawn one."""
    return settings.bots_per_owner > max(1, sum(bool(bot.active) for bot in owner.bots))


def require_room(owner: Owner, bot: Bot | None, settings: Settings) -> None:
    if why := lineup.why_no_room(owner, bot, settings):
        raise Failed(why)


def find_bot(owner: Owner, name: str | None) -> Bot:
    """`name` may be left out if the owner has only one bot."""
    named = [bot for bot in owner.bots if name is None or name_key(bot.name) == name_key(name)]
    if len(named) == 1:
        return named[0]
    if not owner.bots:
        raise BadInput(f"{owner.name} has no bot on this ladder. Submit one first.")
    raise BadInput(
        f"Choose one of {owner.name}'s bots with --bot: {', '.join(b.name for b in owner.bots)}."
    )


def find_labelled(session: Session, name: str, among: Sequence[Bot] | None = None) -> Bot:
    """By owner/name, or by a name that only one bot has."""
    bots = session.scalars(select(Bot)).all() if among is None else among
    named = [bot for bot in bots if name_key(bot.label) == name_key(name)]
    named = named or [bot for bot in bots if name_key(bot.name) == name_key(name)]
    if len(named) == 1:
        return named[0]
    if named:
        raise BadInput(f"Say which {name}: {', '.join(bot.label for bot in named)}.")
    near = suggestion(name, (bot.label for bot in bots))
    raise BadInput(f"No bot called {name} is on the ladder.{near}")


def get_version(session: Session, version_id: int) -> Version:
    return found(session.get(Version, version_id), "version")


def find_version(bot: Bot, number: int | None) -> Version:
    """Without a number: the active version, or else the latest."""
    if number is None:
        return bot.active or bot.versions[-1]
    if not 1 <= number <= len(bot.versions):
        raise BadInput(f"{bot.label} has no version {number}. It has 1 to {len(bot.versions)}.")
    return bot.versions[number - 1]


def version_with(bot: Bot, digest: str, language: str, received_at: datetime) -> Version:
    """The same code is always the same version, so resubmitting does not give a new rating."""
    if same := next((version for version in bot.versions if version.digest == digest), None):
        return same
    number = len(bot.versions) + 1
    new = Version(number=number, digest=digest, language=language, received_at=received_at)
    bot.versions.append(new)
    return new


def activate(bot: Bot, chosen: Version | None, at: datetime) -> None:
    for version in bot.versions:
        version.active = version is chosen
    bot.chosen_at = at


def choose_version(session: Session, settings: Settings, bot: Bot, version: Version | None) -> None:
    """The owner goes back to a version, or withdraws the bot with None."""
    assert bot.owner is not None
    require_open(session, settings, bot.owner, now())
    if version:
        require_choosable(version, settings)
    activate(bot, version, now())


def require_choosable(version: Version, settings: Settings) -> None:
    """A benched version never takes the place of one that plays."""
    bot = version.bot
    if version.benched and (playing := lineup.playing_version(bot)):
        raise Failed(f"{lineup.why_benched(version)} So version {playing.number} plays on.")
    if bot.owner:
        require_room(bot.owner, bot, settings)


def get_bot(session: Session, bot_id: int) -> Bot:
    return found(session.get(Bot, bot_id), "bot")


def version_of(bot: Bot, version_id: int | None) -> Version | None:
    own = {version.id: version for version in bot.versions}
    return found(own.get(version_id), "version of this bot") if version_id else None


def choose_own_version(
    session: Session, settings: Settings, user: User, bot_id: int, version_id: int | None
) -> Bot:
    bot = get_bot(session, bot_id)
    if bot.owner_id != user.owner_id:
        raise Forbidden("Only a bot's owner can choose its version.")
    choose_version(session, settings, bot, version_of(bot, version_id))
    return bot


def bench(version: Version, reason: str | None, by_admin: bool = False) -> None:
    """If `reason` is None, the version plays again. The ladder never undoes an admin's reason."""
    if reason is None or by_admin or not version.benched_by_admin:
        version.benched, version.benched_by_admin = reason, by_admin and reason is not None
    version.bad_matches = version.host_faults = version.build_failures = 0
