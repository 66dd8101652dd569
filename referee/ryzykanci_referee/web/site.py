"""What every route is given: the site, and who is asking."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Concatenate, ParamSpec, TypeVar

from fastapi import Depends, HTTPException, Request, Response
from fastapi.security import HTTPBearer

from ryzykanci_referee import host
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people.lineup import plays
from ryzykanci_referee.ladder.people.owners import get_version
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.ladder.results import standings
from ryzykanci_referee.ladder.views import Session
from ryzykanci_referee.ladder.views.comparison import Comparison, baseline_of, comparison_of
from ryzykanci_referee.ladder.views.contest import Contest, Standing, get_contest, standings_of
from ryzykanci_referee.ladder.views.finals import shown_run
from ryzykanci_referee.web.cache import Cache
from ryzykanci_referee.web.rate_limits import Throttle

P = ParamSpec("P")
T = TypeVar("T")
CACHE_SECONDS, _OVERLOAD_SECONDS, _COMPARISON_SECONDS = 2, 5, 600
COOKIE = "ryzykanci_session"
NOT_SIGNED_IN = "Sign in first, or send an API token as: Authorization: Bearer TOKEN"


@dataclass(frozen=True)
class Site:
    ladder: Ladder
    service: LadderService
    local: bool
    """Whether it listens only on loopback."""
    cache: Cache = field(default_factory=Cache)
    """Only for data that is the same for every reader."""
    throttle: Throttle = field(default_factory=Throttle)

    def link(self, request: Request, path: str = "") -> str:
        return (self.ladder.settings.url or str(request.base_url).rstrip("/")) + path

    def set_cookie(
        self, request: Request, response: Response, name: str, value: str, seconds: int | None
    ) -> None:
        """It is Secure if the visitor uses HTTPS, which a proxy may hide from the site.

        A form names the address of its page. Anyone else is taken to use the public address.
        """
        origin = request.headers.get("origin") if request.method != "GET" else None
        seen = (str(request.url), origin or self.link(request))
        secure = any(url.startswith("https:") for url in seen)
        response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)

    def read(self, query: Callable[Concatenate[Session, P], T], *a: P.args, **kw: P.kwargs) -> T:
        """Call a function of the ladder with a new read-only session as its first argument."""
        with self.ladder.reading() as session:
            return query(session, *a, **kw)

    @contextmanager
    def changing(self) -> Iterator[Session]:
        """A transaction that changes cached data. The cache is cleared after the commit."""
        with self.ladder.writing() as session:
            yield session
        self.cache.clear()

    def contest(self, user: User | None) -> Contest:
        return self.read(get_contest, self.ladder, self.service.available, user)

    def overload(self) -> str | None:
        """A warning if other work crowds the host's cores. Measuring that takes 0.25 s."""
        return self.cache.get("overload", _OVERLOAD_SECONDS, host.overload)

    def ladder_standings(self) -> list[Standing]:
        def read() -> list[Standing]:
            with self.ladder.reading() as session:
                return standings_of(standings.ladder_rows(session))

        return self.cache.get("standings", CACHE_SECONDS, read)

    def comparison(
        self, session: Session, version_id: int, baseline: int | None
    ) -> Comparison | None:
        """None for a first version. It is renewed early if either has a tenth more games."""
        new = get_version(session, version_id)
        if (old := baseline_of(new, baseline)) is None:
            return None
        stamp = [(plays(v), int(10 * math.log1p(v.games))) for v in (new, old)]
        key = ("comparison", new.id, old.id)
        return self.cache.get(
            key, _COMPARISON_SECONDS, lambda: comparison_of(session, new, old), stamp
        )

    def finals_standings(self, run_id: int | None = None) -> list[Standing]:
        with self.ladder.reading() as session:
            if (run := shown_run(session, run_id)) is None or not run.rounds:
                return []
            # The command line can change these too, and does not clear the cache.
            stamp = [(e.version.bot.label, e.mu) for e in standings.ranked_entries(run)]
            return self.cache.get(
                ("finals", run.id), 300, lambda: standings_of(standings.finals_rows(run)), stamp
            )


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
"""Anyone who is not signed in gets 401 from the API, or the sign-in form from a page."""


async def admin_only(user: SignedIn) -> User:
    if not user.admin:
        raise HTTPException(403, "Only an admin can do that.")
    return user


Admin = Annotated[User, Depends(admin_only)]
