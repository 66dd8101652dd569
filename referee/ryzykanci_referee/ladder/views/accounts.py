"""Accounts, as their users and the admins see them."""

from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.views.paging import Page, Paging
from ryzykanci_referee.text import folded


class Me(BaseModel):
    id: int
    nickname: str
    owner_id: int = Field(description="The owner of the account's bots. A team has one owner.")
    team: str | None
    admin: bool

    @classmethod
    def of(cls, account: models.Account) -> "Me":
        own = {key: getattr(account, key) for key in ("id", "nickname", "owner_id", "admin")}
        return cls(**own, team=account.owner.name if account.owner.team else None)


class Account(Me):
    blocked: bool
    has_password: bool
    name: str
    email: str
    student_id: str
    extension: datetime | None
    joined: bool = Field(description="They have a password, or have used the school's sign-in.")
    taken_out: bool = Field(description="Out of the course, and so out of the grades.")
    deletion_asked_at: datetime | None

    @classmethod
    def of(cls, account: models.Account) -> "Account":
        own = "blocked name email student_id joined taken_out deletion_asked_at".split()
        return cls(
            **Me.of(account).model_dump(),
            **{key: getattr(account, key) for key in own},
            has_password=account.password is not None,
            extension=account.owner.extension,
        )


def list_accounts(
    session: Session, paging: Paging, search: str, by_name: bool = False
) -> Page[Account]:
    wanted = folded(search)
    rows = [
        a
        for a in session.scalars(select(models.Account).order_by(models.Account.key))
        if any(wanted in folded(t) for t in (a.key, a.owner.name, a.name, a.email, a.student_id))
    ]
    if by_name:
        rows.sort(key=lambda account: folded(account.called))
    return paging.of(rows, Account.of)


def asking_for_deletion(session: Session) -> list[Account]:
    asked = models.Account.deletion_asked_at
    query = select(models.Account).where(asked.is_not(None)).order_by(asked)
    return [Account.of(account) for account in session.scalars(query)]
