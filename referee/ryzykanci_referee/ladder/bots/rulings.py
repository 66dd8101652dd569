"""What an admin decides about a bot. Each decision goes into the record of actions."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Bot, Finals, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.people.actions import Actor, record
from ryzykanci_referee.ladder.people.deadlines import publication
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import one_line


def bench(session: Session, by: Actor, version: Version, reason: str | None) -> None:
    """If `reason` is None, the version plays again. In earlier runs it is only marked."""
    owners.bench(version, reason, by_admin=True)
    published = publication(session)
    for run in session.scalars(select(Finals).where(Finals.entries.any(version_id=version.id))):
        if not (published and published.finals_id == run.id):
            run.marks = run.marks | {str(version.id): reason}
    what = "Benched a bot" if reason else "Took a bot off the bench"
    detail = f"{version.bot.label} version {version.number}. {reason or ''}"
    record(session, by, what, detail, version.bot)


def disqualify(session: Session, by: Actor, bot: Bot, reason: str | None) -> None:
    """If `reason` is None, the bot is back, with its ratings and its places in the finals."""
    if publication(session):
        raise Failed("That would change the published results. Take the publication back first.")
    if bot.owner is None:
        raise BadInput(f"{bot.name} is a yardstick. Withdraw it instead.")
    if reason is not None and not reason.strip():
        raise BadInput("Give a reason. The owner sees it, and it is in the grades.")
    bot.disqualified = reason and one_line(reason)
    what = "Disqualified a bot" if reason else "Reinstated a bot"
    record(session, by, what, f"{bot.label}. {reason or ''}", bot)


def impose_version(
    session: Session, by: Actor, settings: Settings, bot: Bot, version: Version | None
) -> None:
    """None withdraws the bot. This works after the deadline too."""
    if bot.owner and bot.owner.deleted:
        raise Failed("This bot was erased with its owner's account.")
    if version:
        owners.require_choosable(version, settings)
    owners.activate(bot, version, now())
    detail = f"{bot.label} version {version.number}" if version else bot.label
    record(session, by, "Chose a bot's version" if version else "Withdrew a bot", detail, bot)
