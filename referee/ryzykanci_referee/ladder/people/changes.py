"""Showing a change to people before it is made.

The change is really made, compared with the state before, and then undone unless it was
confirmed. So a preview cannot differ from what happens.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.errors import Stale
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people import actions, teams
from ryzykanci_referee.text import some_of

ChangeKind = Literal["new", "changed", "moved", "taken out"]
_LABELS = {
    "name": "Name",
    "email": "Email",
    "student_id": "Student ID",
    "nickname": "Nickname",
    "team": "Team",
}


@dataclass(frozen=True)
class Member:
    """A person at one moment."""

    account_id: int | None
    """None for someone who is new."""
    name: str
    email: str
    student_id: str
    nickname: str
    team: str
    bots: dict[int, str]
    """The bots that their grade comes from, by id."""
    extension: datetime | None
    admin: bool
    taken_out: bool
    has_password: bool
    joined: bool

    @property
    def called(self) -> str:
        return self.name or self.email or self.student_id or self.nickname


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    person: Member
    """After the change."""
    effects: list[str]

    def __str__(self) -> str:
        return " ".join([f"{self.person.called}:", *self.effects])


@dataclass(frozen=True)
class Outcome:
    changes: list[Change]
    warnings: list[str]
    fingerprint: str
    """Send it as `confirmed` to apply exactly these changes."""
    applied: bool


def members(session: Session) -> dict[int, Member]:
    return {
        account.id: Member(
            account.id,
            account.name,
            account.email,
            account.student_id,
            account.nickname,
            teams.team_of(account),
            {bot.id: bot.label for bot in owner.bots},
            owner.extension,
            account.admin,
            account.taken_out,
            account.password is not None,
            account.joined,
        )
        for owner in teams.owners_by_key(session).values()
        for account in owner.accounts
    }


class Draft:
    """Make one, change people in its session, and call `settle`."""

    def __init__(self, session: Session) -> None:
        self.before = members(session)
        self._session = session
        self._empty = {owner.id for owner in teams.without_members(session)}
        self._savepoint = session.begin_nested()

    def settle(
        self,
        by: actions.Actor,
        confirmed: str | bool,
        warnings: Sequence[str] = (),
        also_shown: object = "",
    ) -> Outcome:
        """`confirmed` is a preview's fingerprint, or True to do without a preview."""
        session = self._session
        session.flush()
        after = members(session)
        changes = _changes(self.before, after)
        warnings = [*warnings, *_left_with_no_bot(self.before, changes)] + [
            f"{owner.name} is left with no members. Its bots keep playing, and keep their place "
            "in the results, until you disqualify them."
            for owner in teams.without_members(session)
            if owner.id not in self._empty
        ]
        shown = [
            (c.kind, replace(c.person, has_password=False, joined=False), c.effects)
            for c in changes
        ]
        fingerprint = hashlib.sha256(repr((shown, warnings, also_shown)).encode()).hexdigest()[:20]
        if applied := confirmed in (True, fingerprint):
            self._savepoint.commit()
            for change in changes:
                if change.person.account_id:
                    account = session.get_one(Account, change.person.account_id)
                    what = "Took a person out" if change.kind == "taken out" else "Changed a person"
                    actions.record(session, by, what, str(change), account)
        elif confirmed:
            raise Stale("Something has changed since this preview, so nothing was applied.")
        else:
            self._savepoint.rollback()
        return Outcome(changes, warnings, fingerprint, applied)


def _left_with_no_bot(before: dict[int, Member], changes: list[Change]) -> list[str]:
    """The usual cause is a team that was renamed in a list that leaves one member out."""
    losers = defaultdict(list)
    for person in (change.person for change in changes if not change.person.taken_out):
        if (old := before.get(person.account_id or 0)) and old.bots and not person.bots:
            losers[old.team or old.nickname].append(person.called)
    return [
        f"{some_of(names)} will have no bot. The bots stay with {owner}, because they go along "
        "only when a whole team moves together. To keep them, take the other members out first."
        for owner, names in losers.items()
    ]


def _changes(before: dict[int, Member], after: dict[int, Member]) -> list[Change]:
    staying = defaultdict(list)
    for number, now in sorted(after.items()):
        if now.team and number in before and before[number].team == now.team:
            staying[now.team].append(now.called)
    changes = (_change(before.get(n), now, staying[now.team]) for n, now in sorted(after.items()))
    return list(filter(None, changes))


def _change(old: Member | None, new: Member, staying: list[str]) -> Change | None:
    """`staying` names those who were in the person's new team already."""
    joining = [f"They join {some_of(staying)}."] if staying else []
    if old is None:
        effects = [f"Their grade comes from {_bots(new)}."] if new.bots else []
        return Change("new", replace(new, account_id=None, nickname=""), joining + effects)
    effects = [
        f"{label}: {getattr(old, key) or 'none'} → {getattr(new, key) or 'none'}."
        for key, label in _LABELS.items()
        if getattr(old, key) != getattr(new, key)
    ]
    if new.name and not old.name:
        effects.insert(0, f"This is the account {old.nickname}.")
    if old.email and old.email.lower() != new.email.lower():
        effects.append("Their sign-in links stop working.")
        if new.has_password:
            effects.append("A password is set. Reset it if someone else may have used the link.")
    if new.taken_out and not old.taken_out:
        effects.append("They can no longer sign in, and have no row in the grades.")
        return Change("taken out", new, effects)
    if old.taken_out and not new.taken_out:
        effects.append("They are back in the course, and can sign in.")
    effects += joining if old.team != new.team else []
    effects += filter(None, [_effect_on_grade(old, new, bool(staying))])
    if old.extension != new.extension:
        effects.append(f"Extension: {when(new.extension) if new.extension else 'none'}.")
    return Change("moved" if old.team != new.team else "changed", new, effects) if effects else None


def _effect_on_grade(old: Member, new: Member, joins_others: bool) -> str:
    if old.bots.keys() == new.bots.keys():
        if not new.bots or old.team == new.team:
            return ""
        if joins_others or not old.team:
            return "Their bots become the team's, and stay with it if they leave."
        return "They keep their bots."
    if not new.bots:
        return f"Their grade no longer comes from {_bots(old)}. They have no bot."
    instead = f", and no longer from {_bots(old)}" if old.bots else ""
    return f"Their grade now comes from {_bots(new)}{instead}."


def _bots(member: Member) -> str:
    return ", ".join(member.bots.values())
