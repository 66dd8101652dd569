"""An admin's changes to one person."""

from collections.abc import Collection, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Account, Purpose
from ryzykanci_referee.ladder.errors import WrongFields, refuse_overwriting
from ryzykanci_referee.ladder.people import accounts, teams, tokens
from ryzykanci_referee.ladder.people.actions import Actor
from ryzykanci_referee.ladder.people.changes import Draft, Outcome
from ryzykanci_referee.text import one_line


def edit_person(
    session: Session,
    by: Actor,
    account_id: int,
    values: Mapping[str, str],
    seen: Mapping[str, str],
    confirmed: str,
) -> Outcome:
    """`values` may have name, email, student_id, nickname and team. See `refuse_overwriting`."""
    account, draft = accounts.get_account(session, account_id), Draft(session)
    refuse_overwriting(values, seen, vars(draft.before[account_id]))
    wrong = {}
    for key in sorted(values, key=lambda key: key == "team"):  # It depends on the nickname.
        try:
            _set(session, account, key, one_line(values[key]))
        except (BadInput, Failed) as error:
            wrong[key] = str(error)
    if wrong:
        raise WrongFields(wrong)
    return draft.settle(by, confirmed)


def _set(session: Session, account: Account, key: str, value: str) -> None:
    if key == "team":
        if value and account.taken_out:
            raise BadInput("They were taken out of the course. Put them back first.")
        teams.regroup(session, {account: value and teams.team_name(session, value)})
    elif key == "nickname":
        accounts.change_nickname(session, account, value)
    elif key == "email":
        if value and ("@" not in value.strip("@") or " " in value):
            raise BadInput(f"{value} is no email address.")
        _refuse_shared(session, account, key, value)
        set_email(session, account, value)
    else:
        if key == "student_id":
            _refuse_shared(session, account, key, value)
        setattr(account, key, value)


def _refuse_shared(session: Session, account: Account, key: str, value: str) -> None:
    for other in session.scalars(select(Account).where(Account.id != account.id)):
        if value and getattr(other, key).lower() == value.lower():
            raise BadInput(f"{other.called} has {value} already.")


def set_email(session: Session, account: Account, email: str) -> None:
    """Whatever reached the old address no longer opens the account."""
    if account.email and account.email.lower() != email.lower():
        if account.password is None:
            accounts.require_other_admin(session, account)
        tokens.revoke_all(session, account, *([] if account.uses_school else [Purpose.LINK]))
        account.uses_school = False
    account.email = email


def take_out(session: Session, by: Actor, account_id: int, confirmed: str) -> Outcome:
    account, draft = accounts.get_account(session, account_id), Draft(session)
    mark_taken_out(session, [account])
    teams.regroup(session, {}, [account])
    return draft.settle(by, confirmed)


def mark_taken_out(session: Session, leaving: Collection[Account]) -> None:
    for account in leaving:
        accounts.change_flags(session, account, blocked=True, admin=None)
        account.taken_out = True
