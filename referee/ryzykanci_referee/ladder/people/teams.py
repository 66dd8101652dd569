"""Moving people between teams.

If a whole team moves together, its bots go with it, unless the new team has bots of its own.
Otherwise bots stay where they are, even if nobody stays with them. No bot is ever changed.
"""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import select, update
from sqlalchemy.orm import Session, selectinload

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import (
    UNDECIDED,
    Account,
    Action,
    Bot,
    Entry,
    Finals,
    Owner,
    Submission,
    Version,
)
from ryzykanci_referee.ladder.people.accounts import account_called, tidy_name
from ryzykanci_referee.ladder.people.owners import name_key, owner_called


def team_of(account: Account) -> str:
    return account.owner.name if account.owner.team else ""


def team_name(session: Session, written: str) -> str:
    """Tidied and checked."""
    name = tidy_name(written, "team's name")
    if account_called(session, name):
        raise BadInput(f"{name} is somebody's nickname. Give the team another name.")
    return name


def rename_team(session: Session, team: Owner, written: str) -> None:
    if not team.team or team.deleted:
        raise BadInput(f"{team.name} is not a team.")
    name = team_name(session, written)
    if owner_called(session, name) not in (None, team):
        raise BadInput(f"{name} exists already. To join the two, move the members there.")
    team.name, team.key = name, name_key(name)


def owners_by_key(session: Session) -> dict[str, Owner]:
    query = select(Owner).options(selectinload(Owner.accounts), selectinload(Owner.bots))
    return {owner.key: owner for owner in session.scalars(query.order_by(Owner.id))}


def without_members(session: Session) -> list[Owner]:
    """Owners whose people have all moved or been taken out, but whose bot plays or has a rank."""
    nicknames = set(session.scalars(select(Account.key)))
    in_finals = select(Entry.version_id).join(Finals).where(~Finals.trial)
    counts = Bot.versions.any(Version.active | Version.id.in_(in_finals))
    counting = set(session.scalars(select(Bot.owner_id).where(counts, Bot.disqualified.is_(None))))
    return [
        owner
        for owner in owners_by_key(session).values()
        if owner.id in counting
        and not owner.deleted
        and (owner.team or owner.key in nicknames)
        and all(account.taken_out for account in owner.accounts)
    ]


def join(session: Session, owners: dict[str, Owner], account: Account, team: str) -> None:
    """With no `team`, the account is its own owner. A new owner is added to `owners`."""
    name = team or account.nickname
    if (owner := owners.get(key := name_key(name))) is None:
        session.add(owner := Owner(name=name, key=key))
        owners[key] = owner
    owner.team, account.owner = bool(team), owner


def regroup(
    session: Session, moves: Mapping[Account, str], leaving: Collection[Account] = ()
) -> None:
    """`moves` gives the new team, or "" for none. Those `leaving` take no team's bots along."""
    owners = owners_by_key(session)
    teams = {a: team_of(a) for owner in owners.values() for a in owner.accounts}
    teams |= dict(moves) | dict.fromkeys(leaving, "")
    left = {account.owner for account in (*moves, *leaving)}
    entered = select(Submission.owner_id).where(
        Submission.status.in_(UNDECIDED), ~Submission.dry_run
    )
    with_bots = {o.id for o in owners.values() if o.bots} | set(session.scalars(entered))
    names = {a: team or a.nickname for a, team in teams.items() if a not in leaving}
    renamed = _renamed(owners, names, with_bots)

    vacating = set(renamed.values())
    replaced = {
        owners[k]: o for k, o in renamed.items() if k in owners and owners[k] not in vacating
    }
    for owner in (*vacating, *replaced):
        del owners[owner.key]
        owner.key = f"/{owner.id}"  # Keys are unique at every moment, and no name has a slash.
    session.flush()
    for key, owner in renamed.items():
        owner.name = next(names[a] for a in owner.accounts if a in names)
        owner.key, owners[key] = key, owner
    for account, team in teams.items():
        join(session, owners, account, team)
    session.flush()
    for old, new in replaced.items():
        new.extension = max(filter(None, (old.extension, new.extension)), default=None)
        for table in (Submission, Action):
            session.execute(update(table).filter_by(owner_id=old.id).values(owner_id=new.id))
    _drop_unused(session, left | replaced.keys())


def _renamed(
    owners: Mapping[str, Owner], names: Mapping[Account, str], with_bots: Collection[int]
) -> dict[str, Owner]:
    """The owners that go with their people, by the key that each will have."""
    renamed: dict[str, Owner] = {}
    for owner in sorted(owners.values(), key=lambda owner: owner.id not in with_bots):
        keys = {name_key(names[account]) for account in owner.accounts if account in names}
        if len(keys) == 1 and owner.key not in keys:
            renamed.setdefault(keys.pop(), owner)
    while True:
        vacating = set(renamed.values())
        possible = {
            key: owner
            for key, owner in renamed.items()
            if key not in owners
            or owners[key] in vacating
            or (owner.id in with_bots and owners[key].id not in with_bots)
        }
        if len(possible) == len(renamed):
            return renamed
        renamed = possible


def _drop_unused(session: Session, owners: Iterable[Owner]) -> None:
    submitted = set(session.scalars(select(Submission.owner_id).distinct()))
    unused = [o for o in owners if not (o.accounts or o.bots or o.id in submitted)]
    for owner in unused:
        session.delete(owner)
    session.flush()
    gone = Action.owner_id.not_in(select(Owner.id))  # SQLite may use such an id again.
    session.execute(update(Action).where(gone).values(owner_id=None))
