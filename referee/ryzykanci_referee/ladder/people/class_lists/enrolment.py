"""Giving the people of a class list their accounts, teams and sign-in links."""

import secrets
from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ryzykanci import Character
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Account, Owner, Submission
from ryzykanci_referee.ladder.people import accounts, owners
from ryzykanci_referee.ladder.people.class_lists.reader import ClassList, Person
from ryzykanci_referee.text import counted

_IDENTIFIERS = ("student_id", "email", "name")
"""The most reliable comes first."""


@dataclass(frozen=True)
class Enrolled:
    name: str
    email: str
    student_id: str
    team: str
    nickname: str
    link: str
    """Empty if the person already has a password."""


def enrol_class(session: Session, people: ClassList, address: str) -> tuple[list[Enrolled], str]:
    """Returns the people and a summary. If a list is imported again, people keep their accounts."""
    known: defaultdict[tuple[str, str], list[Account]] = defaultdict(list)
    for account in session.scalars(select(Account)):
        for key in _IDENTIFIERS:
            known[key, getattr(account, key).casefold()].append(account)
    rows, lines, new = [], dict[int, int](), 0
    for person in people.people:
        try:
            old = _recognise(person, known)
            if old and lines.setdefault(old.id, person.line) != person.line:
                raise BadInput(f"This is the same person as in line {lines[old.id]}. Remove one.")
            account, new = _enrol(session, person, old), new + (old is None)
        except (BadInput, Failed) as refusal:
            raise BadInput(f"Line {person.line}: {refusal} Nothing was imported.") from None
        link = "" if account.password else address + accounts.sign_in_link(session, account)
        team = account.owner.name if account.owner.team else ""
        rows.append(
            Enrolled(account.name, account.email, account.student_id, team, account.nickname, link)
        )
    teams = counted(len({row.team for row in rows if row.team}), "team")
    ignored = f" Ignored columns: {', '.join(people.ignored)}." if people.ignored else ""
    return rows, f"{counted(new, 'new account')}, {len(rows) - new:,} known, {teams}.{ignored}"


def _recognise(person: Person, known: dict[tuple[str, str], list[Account]]) -> Account | None:
    """Match on the best identifier that both have. People with one name can differ by ID."""
    for index, key in enumerate(_IDENTIFIERS):
        better = [other for other in _IDENTIFIERS[:index] if getattr(person, other)]
        value = getattr(person, key).casefold()
        found = [a for a in known[key, value] if value and not any(getattr(a, m) for m in better)]
        if len(found) > 1:
            raise BadInput(f"Several accounts match {getattr(person, key)}. Add the student's ID.")
        if found:
            return found[0]
    return None


def _enrol(session: Session, person: Person, account: Account | None) -> Account:
    team = _team(session, person.team) if person.team else None
    if account is None:
        account = accounts.add_account(session, person.nickname or _free_nickname(session), team)
    elif team and team is not account.owner:
        _move(session, account, team)
    for key in _IDENTIFIERS:
        setattr(account, key, getattr(person, key) or getattr(account, key))
    return account


def _team(session: Session, name: str) -> Owner:
    name = accounts.tidy_name(name, "team's name")
    if accounts.account_called(session, name):
        raise BadInput(f"{name} is somebody's nickname. Give the team another name.")
    team = owners.enrol(session, name)
    team.team = True
    return team


def _move(session: Session, account: Account, team: Owner) -> None:
    old = account.owner
    last = len(old.accounts) == 1
    if last and session.scalar(select(exists().where(Submission.owner_id == old.id))):
        raise BadInput(
            f"{old.name} has submitted bots, and a move to {team.name} would leave them without "
            "an owner. Clear the team cell, or delete the account first."
        )
    account.owner = team
    session.flush()
    if last:
        session.delete(old)
        session.flush()


def _free_nickname(session: Session) -> str:
    while True:
        nickname = f"{secrets.choice(list(Character))} {1000 + secrets.randbelow(9000)}"
        if not accounts.is_taken(session, nickname):
            return nickname
