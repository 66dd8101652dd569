"""When submissions are closed: the deadline, a freeze, and one owner's extension."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Owner
from ryzykanci_referee.ladder.ladder import fact, set_fact
from ryzykanci_referee.ladder.moments import now, read_moment, when
from ryzykanci_referee.ladder.settings import Settings


def is_frozen(session: Session) -> bool:
    return bool(fact(session, "frozen", False))


def set_frozen(session: Session, frozen: bool) -> None:
    set_fact(session, "frozen", frozen)


def extend(owner: Owner, until: str | None) -> None:
    """Let the owner submit until then, even during a freeze. None removes the extension."""
    try:
        owner.extension = None if until is None else read_moment(until)
    except ValueError as error:
        raise BadInput(f"{until}: an extension {error}") from None


def deadline_of(owner: Owner | None, settings: Settings) -> datetime | None:
    deadlines = [settings.deadline, owner.extension if owner else None]
    return max(filter(None, deadlines)) if settings.deadline else None


def why_closed(
    session: Session, settings: Settings, owner: Owner | None, at: datetime
) -> str | None:
    """Why this owner may not change their bots at that time, or None if they may."""
    if owner and owner.extension and at <= owner.extension:
        return None
    if is_frozen(session):
        return "Submissions are frozen."
    if (deadline := deadline_of(owner, settings)) and at > deadline:
        return f"The deadline was {when(deadline, settings.deadline)}."
    return None


def still_open_to(session: Session, settings: Settings) -> str:
    """Who may still submit: "everyone", the names of some owners, or "" for nobody."""
    if not why_closed(session, settings, None, now()):
        return "everyone"
    extended = session.scalars(select(Owner).where(Owner.extension >= now()))
    return ", ".join(owner.name for owner in extended)


def require_open(session: Session, settings: Settings, owner: Owner, at: datetime) -> None:
    if why := why_closed(session, settings, owner, at):
        raise Failed(f"{why} Dry runs and practice games still work.")
