"""The record of what admins did."""

import re

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account, Action, Bot, Owner
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.text import one_line

SHELL, USER = "the command line", "the account's own user"
Actor = User | str
"""An admin, or words for someone else, such as SHELL."""


def record(
    session: Session,
    by: Actor,
    what: str,
    detail: str = "",
    about: Account | Owner | Bot | None = None,
) -> None:
    """`what` names nobody. `detail` is erased when the one that it is `about` is deleted."""
    account = about if isinstance(about, Account) else None
    owner = about.owner if isinstance(about, Bot) else about if isinstance(about, Owner) else None
    if owner and not owner.team and owner.accounts:
        account = owner.accounts[0]
    session.add(
        Action(
            at=now(),
            admin_id=by.id if isinstance(by, User) else None,
            admin=by.nickname if isinstance(by, User) else by,
            what=what,
            detail=one_line(detail),
            account_id=account and account.id,
            owner_id=owner and owner.id,
        )
    )


def erase_account(session: Session, account: Account) -> None:
    session.execute(update(Action).filter_by(account_id=account.id).values(detail=""))
    # Entries about other people can name them too. A short ID would match other numbers.
    words = [account.name, account.email, account.nickname]
    words += [account.student_id] if len(account.student_id) > 3 else []
    for word in filter(None, words):
        mentions = select(Action).where(Action.detail.contains(word, autoescape=True))
        for action in session.scalars(mentions):
            action.detail = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", "[deleted]", action.detail)
    gone = f"deleted admin #{account.id}"
    session.execute(update(Action).filter_by(admin_id=account.id).values(admin=gone))


def erase_owner(session: Session, owner: Owner) -> None:
    session.execute(update(Action).filter_by(owner_id=owner.id).values(detail=""))
