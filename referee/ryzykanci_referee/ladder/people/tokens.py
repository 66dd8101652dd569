"""The secrets that the site hands out: sessions, API tokens, sign-in links and invitations."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Account, Owner, Purpose, Token
from ryzykanci_referee.ladder.errors import Forbidden, found
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.text import one_line

LIFE = timedelta(days=30)
"""How long a token is valid. Only API tokens last longer: until they are revoked."""
MAX_API_TOKENS = 20


def issue(
    session: Session,
    purpose: Purpose,
    account: Account | None = None,
    name: str = "",
    uses: int = 1,
) -> tuple[Token, str]:
    """Returns the token and its secret. Only the secret's hash is stored."""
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


def issue_api_token(session: Session, user: User, name: str) -> tuple[Token, str]:
    if not user.by_cookie:
        raise Forbidden("A token cannot make another token. Make one on your account page.")
    if len(held(session, Purpose.API, user.id)) >= MAX_API_TOKENS:
        raise Failed(f"You have {MAX_API_TOKENS} tokens. Revoke one on your account page.")
    return issue(session, Purpose.API, user.account(session), one_line(name) or "Unnamed")


def find(session: Session, secret: str, *purposes: Purpose) -> Token | None:
    token = session.scalar(select(Token).where(Token.digest == _digest(secret)))
    if token is None or token.purpose not in purposes:
        return None
    return None if token.expires_at and token.expires_at < now() else token


_HOLDER = (
    select(Account.id, Account.nickname, Account.admin, Account.owner_id, Owner.name.label("owner"))
    .select_from(Token)
    .join(Account)
    .join(Owner)
    .where(Token.digest == bindparam("digest"), Token.purpose == bindparam("purpose"))
    .where(~Account.blocked, Token.expires_at.is_(None) | (Token.expires_at > bindparam("now")))
)


def holder(session: Session, secret: str, purpose: Purpose) -> User | None:
    """None for a blocked account. Every request calls this, so it loads no ORM objects."""
    given = {"digest": _digest(secret), "purpose": purpose, "now": now()}
    row = session.connection().execute(_HOLDER, given).first()
    return None if row is None else User(**row._asdict(), by_cookie=purpose is Purpose.SESSION)


def held(session: Session, purpose: Purpose, account_id: int | None) -> Sequence[Token]:
    query = select(Token).filter_by(purpose=purpose, account_id=account_id).order_by(Token.id)
    return session.scalars(
        query.where(Token.expires_at.is_(None) | (Token.expires_at > now()))
    ).all()


def revoke(session: Session, token_id: int, purpose: Purpose, account_id: int | None) -> None:
    query = select(Token).filter_by(id=token_id, purpose=purpose, account_id=account_id)
    session.delete(found(session.scalar(query), "token of yours" if account_id else "invitation"))


def sign_out(session: Session, secret: str) -> None:
    session.execute(delete(Token).filter_by(digest=_digest(secret), purpose=Purpose.SESSION))


def revoke_all(session: Session, account: Account, *purposes: Purpose) -> None:
    """If no purposes are given, it revokes every token of the account."""
    theirs = (Token.account_id == account.id) & Token.purpose.in_(purposes or list(Purpose))
    session.execute(delete(Token).where(theirs))


def drop_expired(session: Session) -> None:
    session.execute(delete(Token).where(Token.expires_at < now()))


def _digest(secret: str) -> str:
    """160 random bits need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
