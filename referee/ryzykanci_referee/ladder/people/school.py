"""Which account a person gets when their school has confirmed their email address."""

import string

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account, Purpose
from ryzykanci_referee.ladder.errors import Forbidden
from ryzykanci_referee.ladder.people import accounts, tokens

# str.lower and str.casefold would make different addresses equal: the Kelvin sign becomes "k".
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def sign_in(session: Session, email: str) -> tuple[Account, bool]:
    """Returns the account, and whether the person has joined only now. It creates no account."""
    account = _account_with(session, email)
    if account.blocked:
        raise Forbidden(f"The account of {email} is blocked. Ask the organiser.")
    if new := not account.joined:
        tokens.revoke_all(session, account, Purpose.LINK)
    account.uses_school = True
    tokens.drop_expired(session)
    return account, new


def _account_with(session: Session, email: str) -> Account:
    wanted = email.translate(_ASCII_LOWER)
    listed = session.execute(select(Account.id, Account.email).where(Account.email != ""))
    ids = [row.id for row in listed if row.email.translate(_ASCII_LOWER) == wanted]
    if not ids:
        raise Forbidden(f"{email} is not on the class list. Ask the organiser to add this address.")
    if len(ids) > 1:
        raise Forbidden(f"Several accounts have the address {email}. Ask the organiser to fix it.")
    return accounts.get_account(session, ids[0])
