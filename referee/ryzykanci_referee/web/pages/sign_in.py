"""The pages for signing in and signing up."""

import re
import secrets
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.errors import Forbidden
from ryzykanci_referee.ladder.people import accounts, school, tokens
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import one_line
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.school import ATTEMPT_SECONDS, NoSignIn, School
from ryzykanci_referee.web.site import COOKIE, SignedIn, Site, TheSite, address

router = APIRouter(include_in_schema=False)
SCHOOL_DONE = "/sign-in/school/done"
_BROWSER_COOKIE, _HOME = "ryzykanci_school", "/my"
_school = School()


@router.get("/sign-in")
async def sign_in_page(request: Request, next: str = "") -> Response:
    return page(request, "site/sign_in.html", next=_own_page(next), problem="")


@router.get("/sign-in/school")
async def start_school_sign_in(request: Request, site: TheSite, next: str = "") -> Response:
    settings, then = _school_settings(site), _own_page(next)
    site.throttle.hit("1000 per 5 minutes", "school sign-ins from this address", address(request))
    browser = request.cookies.get(_BROWSER_COOKIE, "")  # It is kept, so that two tabs both work.
    if not re.fullmatch("[0-9a-f]{40}", browser):
        browser = secrets.token_hex(20)
    try:
        url = await _school.start(settings, browser, site.link(request, SCHOOL_DONE), then)
    except NoSignIn as refusal:
        return _refusal_page(request, site, refusal, then)
    return _redirect(request, site, url, _BROWSER_COOKIE, browser, ATTEMPT_SECONDS)


@router.get(SCHOOL_DONE)
async def end_school_sign_in(request: Request, site: TheSite, state: str = "") -> Response:
    settings, then = _school_settings(site), _HOME
    try:
        attempt = _school.take_attempt(settings, request.cookies.get(_BROWSER_COOKIE, ""), state)
        then = attempt.then
        email = await _school.verified_email(settings, attempt, request.query_params)
        secret, new = await run_in_threadpool(_begin_school_session, site, email)
    except NoSignIn as refusal:
        return _refusal_page(request, site, refusal, then)
    url = f"/welcome/nickname?{urlencode({'next': then})}" if new else then
    return _redirect(request, site, url, COOKIE, secret, int(tokens.LIFE.total_seconds()))


@router.get("/sign-up")
def sign_up_page(request: Request, site: TheSite, invitation: str = "") -> Response:
    token = site.read(accounts.find_invitation, invitation)
    as_admin = token is not None and token.purpose == Purpose.FIRST_ADMIN
    return page(
        request, "site/sign_up.html", invitation=invitation, valid=bool(token), as_admin=as_admin
    )


@router.get("/welcome")
def welcome_page(request: Request, site: TheSite, link: str = "") -> Response:
    """Opening a link does not use it up, since mail scanners open them too."""
    account = site.read(accounts.linked_account, link)
    return page(request, "site/welcome.html", link=link, account=account)


@router.get("/welcome/nickname")
def nickname_page(request: Request, site: TheSite, user: SignedIn, next: str = "") -> Response:
    team = site.read(user.account).owner.team
    return page(request, "site/nickname.html", next=_own_page(next), team=team)


def _own_page(path: str) -> str:
    """The path, unless it could lead to another site."""
    return path if re.fullmatch(r"/([\w?#][\w/?=&%.+~#-]{0,2000})?", path, re.ASCII) else _HOME


def _school_settings(site: Site) -> Settings:
    if not (settings := site.ladder.settings).school_sign_in:
        raise HTTPException(404, "Sign-in with a school account is not set up on this site.")
    return settings


def _begin_school_session(site: Site, email: str) -> tuple[str, bool]:
    """Returns the session's secret, and whether the person has joined only now."""
    try:
        with site.ladder.writing() as session:
            account, new = school.sign_in(session, email)
            site.throttle.hit("60 per 5 minutes", "sign-ins", account.id)
            return tokens.issue(session, Purpose.SESSION, account)[1], new
    except Forbidden as error:
        raise NoSignIn(403, str(error), str(error)) from None


def _refusal_page(request: Request, site: Site, refusal: NoSignIn, then: str) -> Response:
    """The sign-in page again, so that the visitor can start again or use a password."""
    if refusal.cause:
        site.service.report(f"A school sign-in failed. {one_line(refusal.cause)[:500]}")
    return page(request, "site/sign_in.html", refusal.status, next=then, problem=str(refusal))


def _redirect(
    request: Request, site: Site, url: str, cookie: str, value: str, seconds: int
) -> Response:
    site.set_cookie(request, response := RedirectResponse(url, 303), cookie, value, seconds)
    return response
