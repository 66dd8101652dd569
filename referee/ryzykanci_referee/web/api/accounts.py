"""Signing up and in, and one's own account and tokens."""

from datetime import datetime

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from ryzykanci_referee.ladder.db.models import Account, Purpose
from ryzykanci_referee.ladder.maintenance import account_deletion
from ryzykanci_referee.ladder.people import accounts, passwords, tokens
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.views import Session
from ryzykanci_referee.ladder.views.accounts import Me
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.parameters import Paged, PathId, RequestBody, Text
from ryzykanci_referee.web.site import COOKIE, SignedIn, Site, TheSite, address

router = APIRouter(tags=["accounts"])


class Credentials(RequestBody):
    nickname: Text
    password: Text


class SignUp(Credentials):
    invitation: Text = ""


class Welcome(RequestBody):
    link: Text = Field(description="The secret in a sign-in link.")
    password: Text
    nickname: Text = ""


class NewPassword(RequestBody):
    password: Text
    new_password: Text


class Deletion(RequestBody):
    password: Text = Field(description="Empty if the account has no password.")


class DeletionRequest(BaseModel):
    summary: str = "Your account is not deleted yet. The organiser has your request."


class Nickname(RequestBody):
    nickname: Text


class TokenName(RequestBody):
    name: Text = ""


class ApiToken(BaseModel):
    id: int
    name: str
    created_at: datetime


class NewApiToken(ApiToken):
    token: str = Field(description="Shown only this once.")


@router.post("/accounts", status_code=201)
def sign_up(asked: SignUp, site: TheSite, request: Request, response: Response) -> Me:
    """Make an account, and sign in to it."""
    invited = site.read(accounts.find_invitation, asked.invitation) is not None
    site.throttle.hit("300 per hour", "sign-ups from this address", address(request), invited)
    password = passwords.hashed(asked.password)
    with site.ladder.writing() as session:
        settings = site.ladder.settings
        account = accounts.sign_up(session, settings, asked.nickname, password, asked.invitation)
        return _begin_session(site, session, account, request, response)


@router.post("/session")
def sign_in(asked: Credentials, site: TheSite, request: Request, response: Response) -> Me:
    """Get a session cookie. Programs use an API token instead."""
    account = site.read(accounts.account_called, asked.nickname)
    # Nicknames are public, so it does not matter that an unknown one is refused faster.
    if account is None or not _is_password(site, request, account, asked.password):
        raise HTTPException(401, accounts.WRONG_PASSWORD)
    with site.ladder.writing() as session:
        return _begin_session(site, session, accounts.sign_in(session, account), request, response)


@router.post("/session/link")
def use_link(asked: Welcome, site: TheSite, request: Request, response: Response) -> Me:
    """Set a password with a one-time link, and sign in."""
    site.read(accounts.linked_account, asked.link)
    site.throttle.hit("20 per 5 minutes", "tries of this link", asked.link)
    password = passwords.hashed(asked.password)
    with site.changing() as session:
        account = accounts.use_link(session, asked.link, asked.nickname, password)
        return _begin_session(site, session, account, request, response)


@router.delete("/session", status_code=204)
def sign_out(site: TheSite, user: SignedIn, request: Request, response: Response) -> None:
    """Sign out: end the session of this cookie."""
    with site.ladder.writing() as session:
        tokens.sign_out(session, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)


@router.get("/me")
def get_me(site: TheSite, user: SignedIn) -> Me:
    """Your account."""
    return Me.of(site.read(user.account))


@router.put("/me/nickname")
def change_nickname(asked: Nickname, site: TheSite, user: SignedIn) -> Me:
    """Change your public nickname. If you have a password, you sign in with the new nickname."""
    nickname = accounts.tidy_name(asked.nickname)
    site.throttle.hit("20 per hour", "changes of nickname", user.id)
    with site.changing() as session:
        accounts.rename(session, account := user.account(session), nickname)
        return Me.of(account)


@router.put("/me/password")
def change_password(
    asked: NewPassword, site: TheSite, user: SignedIn, request: Request, response: Response
) -> Me:
    """Change your password. Your other browsers are signed out. API tokens keep working."""
    _confirm(site, request, user, asked.password)
    password = passwords.hashed(asked.new_password)
    with site.ladder.writing() as session:
        accounts.set_password(session, account := user.account(session), password)
        return _begin_session(site, session, account, request, response)


@router.post("/me/deletion", status_code=204, responses={202: {"model": DeletionRequest}})
def delete_me(asked: Deletion, site: TheSite, user: SignedIn, request: Request) -> Response:
    """Delete your account permanently, with your sources, logs and notes.

    Once that could change a grade, it becomes a request to the organiser, and the status is 202.
    If the account has no password, this needs a session cookie.
    """
    if site.read(user.account).password is not None:
        _confirm(site, request, user, asked.password)
    elif not user.by_cookie:
        raise HTTPException(403, "A token cannot delete this account. Use your account page.")
    if not account_deletion.delete_own_account(site.ladder, user.id):
        return JSONResponse(DeletionRequest().model_dump(), 202)
    site.cache.clear()
    (response := Response(status_code=204)).delete_cookie(COOKIE)
    return response


@router.get("/tokens")
def list_tokens(site: TheSite, user: SignedIn, paging: Paged) -> Page[ApiToken]:
    """Your API tokens."""
    held = site.read(tokens.held, Purpose.API, user.id)
    return paging.of(held, lambda token: ApiToken.model_validate(token, from_attributes=True))


@router.post("/tokens", status_code=201)
def make_token(asked: TokenName, site: TheSite, user: SignedIn) -> NewApiToken:
    """Make an API token. This needs a session cookie, so a leaked token cannot make more."""
    with site.ladder.writing() as session:
        token, secret = tokens.issue_api_token(session, user, asked.name)
        return NewApiToken(id=token.id, name=token.name, created_at=token.created_at, token=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: PathId, site: TheSite, user: SignedIn) -> None:
    """Revoke one of your API tokens."""
    with site.ladder.writing() as session:
        tokens.revoke(session, token_id, Purpose.API, user.id)


def _begin_session(
    site: Site, session: Session, account: Account, request: Request, response: Response
) -> Me:
    secret = tokens.issue(session, Purpose.SESSION, account)[1]
    site.set_cookie(request, response, COOKIE, secret, int(tokens.LIFE.total_seconds()))
    return Me.of(account)


def _confirm(site: Site, request: Request, user: User, password: str) -> None:
    account = site.read(user.account)
    if account.password is None:
        raise HTTPException(403, "This account has no password.")
    if not _is_password(site, request, account, password):
        raise HTTPException(403, "That is not your password.")


def _is_password(site: Site, request: Request, account: Account, password: str) -> bool:
    """Check it, within the rate limits. An address with very many tries still gets one try for
    each account, so that one person cannot lock out a whole class."""
    throttle, here = site.throttle, address(request)
    # The hash is part of the key, so a new password resets the count.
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
