"""Accounts: nicknames, signing up and in, and admins."""

import re
import unicodedata
from collections.abc import Sequence

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Account, Owner, Purpose, Token
from ryzykanci_referee.ladder.errors import Forbidden, NotSignedIn, found
from ryzykanci_referee.ladder.people import actions, tokens
from ryzykanci_referee.ladder.people.deadlines import publication
from ryzykanci_referee.ladder.people.owners import enrol, name_key, owner_called
from ryzykanci_referee.ladder.settings import Settings

NICKNAME_LIMIT = 40
WRONG_PASSWORD = "The nickname or the password is wrong. The organiser can reset a password."


def tidy_name(name: str, what: str = "nickname") -> str:
    """The public name of a person or a team, normalised and checked."""
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if not 0 < len(tidy) <= NICKNAME_LIMIT:
        raise BadInput(f"A {what} has 1 to {NICKNAME_LIMIT} characters, not {len(tidy)}.")
    if not tidy.isprintable() or set("/\ufffd") & set(name_key(tidy)):
        raise BadInput(f"A {what} cannot contain / or invisible characters. Leave them out.")
    if re.match(r"deleted( admin)? #\d", name_key(tidy)):
        raise BadInput(f"{tidy} looks like a deleted account. Choose another {what}.")
    return tidy


def account_called(session: Session, nickname: str) -> Account | None:
    return session.scalar(select(Account).where(Account.key == name_key(nickname)))


def get_account(session: Session, account_id: int) -> Account:
    return found(session.get(Account, account_id), "account")


def is_taken(session: Session, name: str) -> bool:
    return bool(account_called(session, name) or owner_called(session, name))


def add_account(session: Session, nickname: str, owner: Owner | None = None) -> Account:
    """Without `owner`, the account gets any bots that were entered under its nickname."""
    nickname = tidy_name(nickname)
    namesake = owner_called(session, nickname)
    if account_called(session, nickname) or (namesake and (owner or namesake.team)):
        raise _taken(nickname)
    account = Account(
        owner=owner or enrol(session, nickname), nickname=nickname, key=name_key(nickname)
    )
    session.add(account)
    session.flush()
    return account


def find_invitation(session: Session, secret: str) -> Token | None:
    token = tokens.find(session, secret, Purpose.INVITATION, Purpose.FIRST_ADMIN)
    return None if token and token.purpose == Purpose.FIRST_ADMIN and has_admin(session) else token


def sign_up(
    session: Session, settings: Settings, nickname: str, password_hash: str, invitation: str
) -> Account:
    token = find_invitation(session, invitation)
    if invitation and not token:
        raise Failed("This invitation is used up or has expired. Ask the organiser for a new one.")
    if not token and settings.sign_up != "open":
        raise Failed("This contest is by invitation. Ask the organiser for a link.")
    if is_taken(session, nickname := tidy_name(nickname)):
        raise _taken(nickname)
    account = add_account(session, nickname)
    account.password = password_hash
    if token:
        account.admin = token.purpose == Purpose.FIRST_ADMIN
        token.uses -= 1
        if not token.uses:
            session.delete(token)
    return account


def sign_in(session: Session, checked: Account) -> Account:
    """The caller has checked the password, which is slow. The account may have changed since."""
    account = session.get(Account, checked.id)
    if account is None or account.password != checked.password:
        raise NotSignedIn(WRONG_PASSWORD)
    if account.blocked:
        raise Forbidden("This account is blocked. Ask the organiser.")
    tokens.drop_expired(session)
    return account


def linked_account(session: Session, secret: str) -> Account:
    token = tokens.find(session, secret, Purpose.LINK)
    if token is None or token.account is None or token.account.blocked:
        raise Failed("This link has been used or has expired. Ask the organiser for a new one.")
    return token.account


def use_link(session: Session, secret: str, nickname: str, password_hash: str) -> Account:
    """An empty nickname leaves the nickname unchanged."""
    account = linked_account(session, secret)
    if nickname:
        rename(session, account, tidy_name(nickname))
    set_password(session, account, password_hash)
    return account


def set_password(session: Session, account: Account, password_hash: str) -> None:
    account.password = password_hash
    tokens.revoke_all(session, account, Purpose.SESSION, Purpose.LINK)


def reset_password(session: Session, account: Account) -> str:
    """Revokes the password and every token. Returns the path of a new sign-in link."""
    account.password = None
    tokens.revoke_all(session, account)
    return sign_in_link(session, account)


def sign_in_link(session: Session, account: Account) -> str:
    return f"/welcome?link={tokens.issue(session, Purpose.LINK, account)[1]}"


def has_admin(session: Session) -> bool:
    return bool(session.scalar(select(exists().where(Account.admin))))


def first_admin_link(session: Session) -> str | None:
    """If there is no admin, the path of a link to sign up as one. Older links stop working."""
    session.execute(delete(Token).filter_by(purpose=Purpose.FIRST_ADMIN))
    if has_admin(session):
        return None
    return f"/sign-up?invitation={tokens.issue(session, Purpose.FIRST_ADMIN)[1]}"


def change_flags(
    session: Session, account: Account, blocked: bool | None, admin: bool | None
) -> None:
    """None leaves a flag as it is."""
    if blocked or admin is False:
        require_other_admin(session, account)
    account.blocked = account.blocked if blocked is None else blocked
    account.taken_out = account.taken_out and account.blocked
    account.admin = account.admin if admin is None else admin


def require_other_admin(session: Session, account: Account) -> None:
    """One who can sign in."""
    if account.admin and not any(other.joined for other in other_admins(session, account)):
        raise Failed(
            f"{account.nickname} is the only admin who can sign in. Make another admin first."
        )


def other_admins(session: Session, account: Account) -> Sequence[Account]:
    query = select(Account).where(Account.admin, ~Account.blocked, Account.id != account.id)
    return session.scalars(query).all()


def rename(session: Session, account: Account, nickname: str) -> None:
    """The user's own choice. If the nickname is all that the grades have, the admins are told."""
    if nickname == account.nickname:
        return
    if publication(session):
        raise Failed(f"The results are published, so your nickname stays {account.nickname}.")
    if not account.listed:
        detail = f"{account.nickname} → {nickname}"
        actions.record(session, actions.USER, "Changed a nickname", detail, account)
    change_nickname(session, account, nickname)


def change_nickname(session: Session, account: Account, nickname: str) -> None:
    nickname = tidy_name(nickname)
    if name_key(nickname) != account.key and is_taken(session, nickname):
        raise _taken(nickname)
    if own := own_owner(session, account):
        own.name, own.key = nickname, name_key(nickname)
    account.nickname, account.key = nickname, name_key(nickname)


def own_owner(session: Session, account: Account) -> Owner | None:
    """The one named after them. If they have joined a team, it may still have their old bots."""
    return owner_called(session, account.nickname)


def _taken(nickname: str) -> Failed:
    return Failed(f"The nickname {nickname} is taken. Choose another.")
