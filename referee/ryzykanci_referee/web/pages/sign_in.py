"""The pages for signing in and signing up."""

import re

from fastapi import APIRouter, Request, Response

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.people import accounts
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import TheSite

router = APIRouter(include_in_schema=False)


@router.get("/sign-in")
async def sign_in_page(request: Request, next: str = "") -> Response:
    own = re.fullmatch(r"/(\w[\w/?=&%.-]*)?", next, re.ASCII)
    return page(request, "site/sign_in.html", next=next if own else "/my")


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
