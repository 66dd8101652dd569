"""What every route is given: the site, and who is asking."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.web.cache import Cache
from ryzykanci_referee.web.rate_limits import Throttle

COOKIE = "ryzykanci_session"
NOT_SIGNED_IN = "Sign in first, or send an API token as: Authorization: Bearer TOKEN"


@dataclass(frozen=True)
class Site:
    ladder: Ladder
    service: LadderService
    local: bool
    """Whether it listens on loopback alone."""
    cache: Cache = field(default_factory=Cache)
    """Of what everyone sees alike. Clear it after changing any of that."""
    throttle: Throttle = field(default_factory=Throttle)

    def link(self, request: Request, path: str = "") -> str:
        return (self.ladder.settings.url or str(request.base_url).rstrip("/")) + path


@dataclass(frozen=True)
class User:
    id: int
    """Of their account."""
    nickname: str
    admin: bool
    owner_id: int
    owner: str
    """Their team's name, or else their nickname."""
    by_cookie: bool

    def may_read(self, owner_id: int | None) -> bool:
        """That owner's sources, logs, notes and fault details."""
        return self.admin or owner_id == self.owner_id

    def account(self, session: Session) -> Account:
        if (account := session.get(Account, self.id)) is None:
            raise HTTPException(401, NOT_SIGNED_IN)
        return account


def address(request: Request) -> str:
    return request.client.host if request.client else ""


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _maybe_user(request: Request) -> User | None:
    user: User | None = request.state.user
    return user


TheSite = Annotated[Site, Depends(_site)]
MaybeUser = Annotated[User | None, Depends(_maybe_user)]
_BEARER = HTTPBearer(scheme_name="token", auto_error=False)  # Only for OpenAPI: see guard.py.


async def _signed_in(user: MaybeUser, _: Annotated[object, Depends(_BEARER)]) -> User:
    if user is None:
        raise HTTPException(401, NOT_SIGNED_IN)
    return user


SignedIn = Annotated[User, Depends(_signed_in)]
"""A stranger gets 401 from the API, and the sign-in form for a page."""


async def admin_only(user: SignedIn) -> User:
    if not user.admin:
        raise HTTPException(403, "Only an admin can do that.")
    return user


Admin = Annotated[User, Depends(admin_only)]
