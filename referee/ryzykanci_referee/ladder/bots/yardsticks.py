"""Bundled bots on a ladder. They have no owner, and every entrant is measured against them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import pack, with_values_as_defaults
from ryzykanci_referee.bots.program import bundled, bundled_source
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Bot, Source, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.owners import activate, version_with
from ryzykanci_referee.runs.naming import split_values, with_values
from ryzykanci_referee.text import suggestion


def enter_yardstick(session: Session, word: str) -> Version:
    """With values, as in expert:PLAYOUTS=500, it is another version of the same yardstick."""
    name, values = split_values(word)
    bot = _find(session, name) or Bot(name=name.lower())
    return activate_bundled(session, bot, with_values(bundled(bot.name), values).values)


def withdraw_yardstick(session: Session, word: str) -> Bot:
    name, _ = split_values(word)
    if (bot := _find(session, name)) is None:
        raise BadInput(f"{name} is not a yardstick on this ladder.")
    activate(bot, None, now())
    return bot


def activate_bundled(session: Session, bot: Bot, values: dict[str, str] | None = None) -> Version:
    """If its code has not changed, it keeps its version and its rating."""
    upload, at = pack(bundled_source(bot.name), Limits()), now()
    if values:
        upload = with_values_as_defaults(upload, values)
    session.merge(Source(digest=upload.digest, archive=upload.archive))
    session.flush()
    version = version_with(bot, upload.digest, "Python", at)
    activate(bot, version, at)
    session.add(version)
    session.flush()
    return version


def _find(session: Session, name: str) -> Bot | None:
    if name.lower() not in BUNDLED:
        raise BadInput(
            f"There is no bundled bot called {name}.{suggestion(name, BUNDLED)} "
            f"A yardstick is one of: {', '.join(BUNDLED)}."
        )
    return session.scalar(select(Bot).filter_by(owner_id=None, name=name.lower()))
