"""When submissions are closed: the deadline, a freeze, an extension, and published results."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Owner
from ryzykanci_referee.ladder.ladder import fact, set_fact
from ryzykanci_referee.ladder.moments import now, read_moment, when
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import counted


@dataclass(frozen=True)
class Publication:
    """The run of the finals that is the result. What was stored later is no part of it."""

    finals_id: int
    last_match: int
    last_account: int


def publication(session: Session) -> Publication | None:
    published = fact(session, "published")
    return Publication(**published) if published else None


def set_publication(session: Session, published: Publication | None) -> None:
    set_fact(session, "published", asdict(published) if published else {})


def is_frozen(session: Session) -> bool:
    return bool(fact(session, "frozen", False))


def set_frozen(session: Session, frozen: bool) -> None:
    set_fact(session, "frozen", frozen)


def extend(session: Session, settings: Settings, owner: Owner, until: str | None) -> str:
    """Let the owner submit until then, even during a freeze. None removes the extension.

    Returns a sentence that says whom it covers.
    """
    if publication(session):
        raise Failed("The results are published, so nobody can submit. Take that back first.")
    if until is None:
        owner.extension = None
        return f"{owner.name} has no extension."
    try:
        moment = read_moment(until)
    except ValueError as error:
        raise BadInput(f"{until}: an extension {error}") from None
    if moment < now():
        raise BadInput(f"{when(moment)} is in the past. An extension must end later than now.")
    owner.extension = moment
    size = counted(len(owner.accounts), "member")
    who = f"The whole team {owner.name} ({size})" if owner.team else owner.name
    if settings.deadline and moment < settings.deadline and not is_frozen(session):
        return f"{who} may submit until {when(moment)} even in a freeze. The deadline is later."
    return f"{who} may submit until {when(moment)}."


def deadline_of(session: Session, owner: Owner | None, settings: Settings) -> datetime | None:
    extension = owner.extension if owner else None
    if extension and extension > now() and is_frozen(session):
        return extension
    return max(filter(None, (settings.deadline, extension))) if settings.deadline else None


def why_closed(
    session: Session, settings: Settings, owner: Owner | None, at: datetime
) -> str | None:
    """Why this owner may not change their bots at that time, or None if they may."""
    if publication(session):
        return "The contest is over, and its results are published."
    if owner and owner.extension and at <= owner.extension:
        return None
    if is_frozen(session):
        return "Submissions are frozen."
    if (deadline := deadline_of(session, owner, settings)) and at > deadline:
        return f"The deadline was {when(deadline, settings.deadline)}."
    return None


def still_open_to(session: Session, settings: Settings) -> str:
    """Who may still submit: "everyone", the names of some owners, or "" for nobody."""
    if not why_closed(session, settings, None, now()):
        return "everyone"
    if publication(session):
        return ""
    extended = session.scalars(select(Owner).where(Owner.extension >= now()))
    return ", ".join(owner.name for owner in extended)


def require_open(session: Session, settings: Settings, owner: Owner, at: datetime) -> None:
    if why := why_closed(session, settings, owner, at):
        raise Failed(f"{why} Dry runs and practice games still work.")
