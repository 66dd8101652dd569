"""Sign-in links for the people who have not joined yet."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.people import accounts, teams
from ryzykanci_referee.ladder.people.class_lists.enrolment import Import


@dataclass(frozen=True)
class Enrolled:
    name: str
    email: str
    student_id: str
    team: str
    nickname: str
    link: str
    """Empty if the person has joined already."""


def links_of_import(session: Session, done: Import, address: str) -> list[Enrolled]:
    """A row for each line of the list."""
    people = (session.get_one(Account, number) for _, number in sorted(done.lines.items()))
    return with_links(session, people, address)


def not_joined(session: Session) -> list[Account]:
    people = session.scalars(select(Account).order_by(Account.id))
    return [a for a in people if not (a.joined or a.blocked or a.admin)]


def with_links(session: Session, people: Iterable[Account], address: str) -> list[Enrolled]:
    """The links are new. Earlier ones still work, until the person uses one."""
    return [
        Enrolled(
            account.name,
            account.email,
            account.student_id,
            teams.team_of(account),
            account.nickname,
            "" if account.joined else address + accounts.sign_in_link(session, account),
        )
        for account in people
    ]
