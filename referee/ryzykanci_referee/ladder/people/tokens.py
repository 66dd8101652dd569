"""The secrets that the site hands out: sessions, API tokens, sign-in links and invitations."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account, Owner, Purpose, Token
from ryzykanci_referee.ladder.settings import now

LIFE = timedelta(days=30)
"""Of all but API tokens, which last until they are revoked."""


def issue(
    session: Session,
    purpose: Purpose,
    account: Account | None = None,
    name: str = "",
    uses: int = 1,
) -> tuple[Token, str]:
    """With its secret, which cannot be had again."""
    secret = f"{'ryz_' if purpose is Purpose.API else ''}{secrets.token_hex(20)}"
    token = Token(
        digest=_digest(secret),
        purpose=purpose,
        account=account,
        name=name,
        uses=uses,
        created_at=now(),
        expires_at=None if purpose is Purpose.API else now() + LIFE,
    )
    session.add(token)
    session.flush()
    return token, secret


def find(session: Session, secret: str, *purposes: Purpose) -> Token | None:
    token = session.scalar(select(Token).where(Token.digest == _digest(secret)))
    if token is None or token.purpose not in purposes:
        return None
    return None if token.expires_at and token.expires_at < now() else token


_HOLDER = (
    select(Account.id, Account.nickname, Account.admin, Account.owner_id, Owner.name)
    .select_from(Token)
    .join(Account)
    .join(Owner)
    .where(Token.digest == bindparam("digest"), Token.purpose == bindparam("purpose"))
    .where(~Account.blocked, Token.expires_at.is_(None) | (Token.expires_at > bindparam("now")))
)


def holder(
    session: Session, secret: str, purpose: Purpose
) -> tuple[int, str, bool, int, str] | None:
    """Of an account that is not blocked: its id, nickname and admin flag, and its owner's id and
    name. Every request asks this, so it makes no objects."""
    given = {"digest": _digest(secret), "purpose": purpose, "now": now()}
    row = session.connection().execute(_HOLDER, given).first()
    return None if row is None else (row[0], row[1], row[2], row[3], row[4])


def held(session: Session, purpose: Purpose, account_id: int | None) -> Sequence[Token]:
    query = select(Token).filter_by(purpose=purpose, account_id=account_id).order_by(Token.id)
    return session.scalars(
        query.where(Token.expires_at.is_(None) | (Token.expires_at > now()))
    ).all()


def revoke_all(session: Session, account: Account, *purposes: Purpose) -> None:
    """With no purposes, every one."""
    theirs = (Token.account_id == account.id) & Token.purpose.in_(purposes or list(Purpose))
    session.execute(delete(Token).where(theirs))


def drop_expired(session: Session) -> None:
    session.execute(delete(Token).where(Token.expires_at < now()))


def _digest(secret: str) -> str:
    """160 random bits need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
