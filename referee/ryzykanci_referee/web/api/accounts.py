"""Signing up and in, and one's own account and tokens."""

from datetime import datetime

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db.models import Account, Purpose, Token
from ryzykanci_referee.ladder.maintenance import account_deletion
from ryzykanci_referee.ladder.people import accounts, passwords, tokens
from ryzykanci_referee.text import one_line
from ryzykanci_referee.web.api.common import Page, Paged, PathId, RequestBody, Text, found
from ryzykanci_referee.web.site import COOKIE, SignedIn, Site, TheSite, User, address

router = APIRouter(tags=["accounts"])
_TOKENS_EACH = 20
_WRONG = "The nickname or the password is wrong. The organiser can reset a password."


class Credentials(RequestBody):
    nickname: Text
    password: Text


class SignUp(Credentials):
    invitation: Text = ""


class Welcome(RequestBody):
    link: Text = Field(description="The secret in a sign-in link.")
    password: Text
    nickname: Text = ""


class Password(RequestBody):
    password: Text


class NewPassword(Password):
    new_password: Text


class Me(BaseModel):
    id: int
    nickname: str
    owner_id: int = Field(description="Whose bots are theirs. A team's members share it.")
    team: str | None
    admin: bool

    @classmethod
    def of(cls, account: Account) -> "Me":
        team = account.owner.name if account.owner.team else None
        return cls(
            id=account.id,
            nickname=account.nickname,
            owner_id=account.owner_id,
            team=team,
            admin=account.admin,
        )


class TokenName(RequestBody):
    name: Text = ""


class ApiToken(BaseModel):
    id: int
    name: str
    created_at: datetime


class NewApiToken(ApiToken):
    token: str = Field(description="Shown this once.")


@router.post("/accounts", status_code=201)
def sign_up(asked: SignUp, site: TheSite, request: Request, response: Response) -> Me:
    """Make an account, and sign in to it."""
    with site.ladder.reading() as session:
        invited = accounts.find_invitation(session, asked.invitation) is not None
    site.throttle.hit("300 per hour", "sign-ups from this address", address(request), invited)
    password = passwords.hashed(asked.password)
    with site.ladder.writing() as session:
        settings = site.ladder.settings
        account = accounts.sign_up(session, settings, asked.nickname, password, asked.invitation)
        return _begin_session(session, account, site, request, response)


@router.post("/session")
def sign_in(asked: Credentials, site: TheSite, request: Request, response: Response) -> Me:
    """Get a session cookie. Programs use an API token instead."""
    with site.ladder.reading() as session:
        account = accounts.account_called(session, asked.nickname)
    if account is None:  # Nicknames are no secret, so there is no time to disguise.
        raise HTTPException(401, _WRONG)
    if not _is_password(site, request, account, asked.password):
        raise HTTPException(401, _WRONG)
    with site.ladder.writing() as session:
        current = session.get(Account, account.id)
        if current is None or current.password != account.password:
            raise HTTPException(401, _WRONG)
        if current.blocked:
            raise HTTPException(403, "This account is blocked. Ask the organiser.")
        tokens.drop_expired(session)
        return _begin_session(session, current, site, request, response)


@router.post("/session/link")
def use_link(asked: Welcome, site: TheSite, request: Request, response: Response) -> Me:
    """Set a password with a one-time link, and sign in."""
    with site.ladder.reading() as session:
        accounts.linked_account(session, asked.link)
    site.throttle.hit("20 per 5 minutes", "tries of this link", asked.link)
    password = passwords.hashed(asked.password)
    with site.ladder.writing() as session:
        account = accounts.use_link(session, asked.link, asked.nickname, password)
        me = _begin_session(session, account, site, request, response)
    site.cache.clear()
    return me


@router.delete("/session", status_code=204)
def sign_out(site: TheSite, user: SignedIn, request: Request, response: Response) -> None:
    """End the cookie's session."""
    with site.ladder.writing() as session:
        if token := tokens.find(session, request.cookies.get(COOKIE, ""), Purpose.SESSION):
            session.delete(token)
    response.delete_cookie(COOKIE)


@router.get("/me")
def get_me(site: TheSite, user: SignedIn) -> Me:
    """Your account."""
    with site.ladder.reading() as session:
        return Me.of(user.account(session))


@router.put("/me/password")
def change_password(
    asked: NewPassword, site: TheSite, user: SignedIn, request: Request, response: Response
) -> Me:
    """Change your password, which signs other browsers out."""
    _confirm(site, request, user, asked.password)
    password = passwords.hashed(asked.new_password)
    with site.ladder.writing() as session:
        accounts.set_password(session, account := user.account(session), password)
        return _begin_session(session, account, site, request, response)


@router.post("/me/deletion", status_code=204)
def delete_me(
    asked: Password, site: TheSite, user: SignedIn, request: Request, response: Response
) -> None:
    """Delete your account for good, with your sources, logs and notes."""
    _confirm(site, request, user, asked.password)
    account_deletion.delete_account(site.ladder, user.id)
    site.cache.clear()
    response.delete_cookie(COOKIE)


@router.get("/tokens")
def list_tokens(site: TheSite, user: SignedIn, paging: Paged) -> Page[ApiToken]:
    """Your API tokens."""
    with site.ladder.reading() as session:
        held = tokens.held(session, Purpose.API, user.id)
        return paging.of(held, lambda token: ApiToken.model_validate(token, from_attributes=True))


@router.post("/tokens", status_code=201)
def make_token(asked: TokenName, site: TheSite, user: SignedIn) -> NewApiToken:
    """Make an API token. That takes a session, so that a leaked token cannot make more."""
    if not user.by_cookie:
        raise HTTPException(403, "A token cannot make another. Sign in with your password.")
    with site.ladder.writing() as session:
        if len(tokens.held(session, Purpose.API, user.id)) >= _TOKENS_EACH:
            raise Failed(f"You have {_TOKENS_EACH} tokens. Revoke one on your account's page.")
        name = one_line(asked.name) or "Unnamed"
        token, secret = tokens.issue(session, Purpose.API, user.account(session), name)
        return NewApiToken(id=token.id, name=name, created_at=token.created_at, token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: PathId, site: TheSite, user: SignedIn) -> None:
    """Revoke one of your API tokens."""
    with site.ladder.writing() as session:
        token = session.get(Token, token_id)
        theirs = token and (token.purpose, token.account_id) == (Purpose.API, user.id)
        session.delete(found(token if theirs else None, "token of yours"))


def _begin_session(
    session: Session, account: Account, site: Site, request: Request, response: Response
) -> Me:
    response.set_cookie(
        COOKIE,
        tokens.issue(session, Purpose.SESSION, account)[1],
        max_age=int(tokens.LIFE.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https"
        or request.headers.get("origin", "").startswith("https:"),
    )
    return Me.of(account)


def _confirm(site: Site, request: Request, user: User, password: str) -> None:
    with site.ladder.reading() as session:
        account = user.account(session)
    if not _is_password(site, request, account, password):
        raise HTTPException(403, "That is not your password.")


def _is_password(site: Site, request: Request, account: Account, password: str) -> bool:
    """An address that has tried very often still gets one try at a time for each account, so that
    nobody can lock a whole class out."""
    throttle, here = site.throttle, address(request)
    # A new password starts with no tries against it.
    tries = [("10 per 5 minutes", "tries for this nickname", account.id, account.password, here)]
    if not throttle.allows("500 per 5 minutes", "tries", here):
        tries.append(("1 per 5 minutes", "tries from this address", account.id, None, here))
    tries.append(("200 per hour", "tries for this nickname", account.id, account.password, ""))
    for limit in tries:
        throttle.hit(*limit)
    if right := passwords.matches(password, account.password):
        for limit in tries:
            throttle.forget(*limit)
        throttle.hit("60 per 5 minutes", "sign-ins", account.id)
    return right
