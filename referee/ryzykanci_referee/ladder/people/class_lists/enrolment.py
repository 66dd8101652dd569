"""Giving the people of a class list their accounts, teams and sign-in links."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci import Character
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Account, Owner
from ryzykanci_referee.ladder.people import accounts, actions, editing, teams, tokens
from ryzykanci_referee.ladder.people.changes import Draft, Member, Outcome
from ryzykanci_referee.ladder.people.class_lists.matching import (
    Conflict,
    Decision,
    Matching,
    key_of,
)
from ryzykanci_referee.ladder.people.class_lists.reader import ClassList, Person
from ryzykanci_referee.ladder.people.owners import name_key
from ryzykanci_referee.text import counted

_CONFLICTS_NAMED = 10


@dataclass(frozen=True)
class Answers:
    """What the admin says about a list."""

    decisions: Mapping[int, Decision] = field(default_factory=dict)
    """By line."""
    take_out: Collection[int] | None = ()
    """The ids of missing people to take out of the course. None means all of them."""


@dataclass(frozen=True)
class Import(Outcome):
    summary: str
    conflicts: list[Conflict]
    missing: list[Member]
    """They were on an earlier list, and are not on this one."""
    people: list[Person]
    lines: dict[int, int | None]
    """The id of each line's account. It is None for a new person, until that is applied."""
    known: list[Member]
    """Every account before the import."""


class Conflicts(BadInput):
    def __init__(self, conflicts: Sequence[Conflict]) -> None:
        lines = [f"Line {c.person.line}: {c.why}" for c in conflicts[:_CONFLICTS_NAMED]]
        count = counted(len(conflicts), "conflict")
        super().__init__("\n".join([f"Nothing was imported, because of {count}.", *lines]))


def enrol_class(
    session: Session, by: actions.Actor, people: ClassList, answers: Answers, confirmed: str | bool
) -> Import:
    """A preview, unless it is `confirmed`: see `Draft.settle`. A conflict cannot be confirmed."""
    draft, known = Draft(session), session.scalars(select(Account).order_by(Account.id)).all()
    matching = Matching(people.people, known, answers.decisions)
    _refuse_bad_names(matching, teams.owners_by_key(session), known, answers.decisions)
    conflicts = sorted(matching.conflicts, key=lambda conflict: conflict.person.line)
    if conflicts and confirmed is True:
        raise Conflicts(conflicts)
    present = {a.id for a in (*matching.found.values(), *matching.replaced.values()) if a}
    present |= {candidate for conflict in conflicts for candidate in conflict.candidates}
    missing = [a for a in known if a.listed and not (a.id in present or a.admin or a.taken_out)]
    wanted = None if answers.take_out is None else set(answers.take_out)
    leaving = {account for account in missing if wanted is None or account.id in wanted}
    absent = [draft.before[account.id] for account in missing]

    warnings = _merged_teams(matching.found, [a for a in known if a not in leaving], present)
    _replace_accounts(session, matching)
    enrolled = _apply(session, matching.found, leaving)
    lines = {person.line: account.id for person, account in enrolled.items()}
    summary = _summary(people, matching.found, enrolled.values())
    outcome = draft.settle(by, confirmed, warnings, ([m.account_id for m in absent], conflicts))
    if outcome.applied:
        if conflicts:
            raise Conflicts(conflicts)
        counts = Counter(change.kind for change in outcome.changes)
        detail = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        actions.record(session, by, "Imported a class list", detail or "Nothing changed")
    return Import(
        **vars(outcome),
        summary=summary,
        conflicts=conflicts,
        missing=absent,
        people=people.people,
        lines={n: i if outcome.applied or i in draft.before else None for n, i in lines.items()},
        known=list(draft.before.values()),
    )


def _refuse_bad_names(
    matching: Matching,
    owners: Mapping[str, Owner],
    known: Sequence[Account],
    decisions: Collection[int],
) -> None:
    new = [person for person, account in matching.found.items() if account is None]
    old = {account.key for account in known}
    nicknames = old | {name_key(person.nickname) for person in new}
    taken = old | {key for key, owner in owners.items() if owner.team}
    for person, account in list(matching.found.items()):
        try:
            if (
                person.team
                and name_key(accounts.tidy_name(person.team, "team's name")) in nicknames
            ):
                raise BadInput(f"{person.team} is somebody's nickname. Give the team another name.")
            if person.nickname and account is None:
                key = name_key(accounts.tidy_name(person.nickname))
                if key in taken and person.line not in decisions:
                    raise BadInput(f"The nickname {person.nickname} is taken.")
                taken.add(key)
        except BadInput as error:
            matching.refuse(person, str(error))


def _merged_teams(
    people: Iterable[Person], staying: Iterable[Account], present: Collection[int]
) -> list[str]:
    """Two labs may both have a Team 1."""
    members = defaultdict(list)
    for account in staying:
        members[account.owner].append(account.id)
    named = {name_key(person.team) for person in people}
    return [
        f"{team.name} exists already, and none of its members is on this list. These people will "
        "share its bots and its grade. If they are another team, give it another name."
        for team, ids in members.items()
        if team.team and team.key in named and not any(number in present for number in ids)
    ]


def _replace_accounts(session: Session, matching: Matching) -> None:
    """The person's own account takes the details and the team of the one that they never used."""
    moves = {}
    for person, unused in matching.replaced.items():
        own = matching.found[person]
        assert own is not None
        own.name, own.email, own.student_id = unused.name, unused.email, unused.student_id
        unused.name = unused.email = unused.student_id = ""
        tokens.revoke_all(session, unused)
        if unused.owner.team:
            moves[own] = unused.owner.name
    if matching.replaced:
        editing.mark_taken_out(session, matching.replaced.values())
        teams.regroup(session, moves)
        teams.regroup(session, {}, set(matching.replaced.values()))


def _apply(
    session: Session, found: Mapping[Person, Account | None], leaving: Collection[Account]
) -> dict[Person, Account]:
    """An empty cell changes nothing."""
    enrolled = {person: account for person, account in found.items() if account}
    owners = teams.owners_by_key(session)
    taken = {key for key, owner in owners.items() if owner.team}
    taken |= set(session.scalars(select(Account.key)))
    reserved = {name_key(text) for person in found for text in (person.team, person.nickname)}
    reserved |= taken | owners.keys()
    new = {}
    for person in (person for person, account in found.items() if account is None):
        own = person.nickname and name_key(person.nickname) not in taken
        nickname = accounts.tidy_name(person.nickname) if own else _free_nickname(reserved)
        account = Account(nickname=nickname, key=name_key(nickname), name="", student_id="")
        taken.add(account.key)
        if account.key in owners:  # `submit --owner` has entered bots under this name.
            session.add(account)
            teams.join(session, owners, account, "")
            enrolled[person] = account
        else:
            new[person] = account
    session.flush()

    editing.mark_taken_out(session, leaving)
    moves = {a: accounts.tidy_name(p.team) for p, a in enrolled.items() if p.team}
    teams.regroup(session, moves, leaving)
    owners = teams.owners_by_key(session)
    for person, account in new.items():
        session.add(account)
        teams.join(session, owners, account, person.team and accounts.tidy_name(person.team))
    for person, account in (enrolled | new).items():
        _copy_details(session, person, account)
    session.flush()
    return {person: enrolled.get(person) or new[person] for person in found}


def _copy_details(session: Session, person: Person, account: Account) -> None:
    if person.name and not (account.name and person.name == person.nickname):
        account.name = person.name
    same_id = key_of("student_id", person) == key_of("student_id", account)
    # A spreadsheet may have dropped the leading zeros.
    if person.student_id and not (same_id and len(person.student_id) < len(account.student_id)):
        account.student_id = person.student_id
    if person.email:
        editing.set_email(session, account, person.email)
    if account.taken_out:
        account.taken_out = account.blocked = False


def _free_nickname(reserved: set[str]) -> str:
    while True:
        nickname = f"{secrets.choice(list(Character))} {1000 + secrets.randbelow(9000)}"
        if name_key(nickname) not in reserved:
            reserved.add(name_key(nickname))
            return nickname


def _summary(
    people: ClassList, found: Mapping[Person, Account | None], enrolled: Iterable[Account]
) -> str:
    new = sum(account is None for account in found.values())
    team_count = counted(len(set(filter(None, map(teams.team_of, enrolled)))), "team")
    ignored = f" Ignored columns: {', '.join(people.ignored)}." if people.ignored else ""
    return f"{counted(new, 'new account')}, {len(found) - new:,} known, {team_count}.{ignored}"
