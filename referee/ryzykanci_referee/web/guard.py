"""Middleware with the security checks that apply to every route."""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.errors import HostFault
from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.people import tokens
from ryzykanci_referee.ladder.people.class_lists import reader
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.web.error_responses import error_response
from ryzykanci_referee.web.site import COOKIE, NOT_SIGNED_IN, Site

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BODY_LIMIT = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "private, no-store",
}
_STATIC_HEADERS = _HEADERS | {"Cache-Control": "no-cache"}
_ALWAYS_PUBLIC = {
    ("GET", "/sign-in"),
    ("GET", "/sign-in/school"),
    ("GET", "/sign-in/school/done"),
    ("GET", "/sign-up"),
    ("GET", "/welcome"),
    ("POST", "/api/v1/session"),
    ("POST", "/api/v1/session/link"),
    ("POST", "/api/v1/accounts"),
}


class Guard:
    """Identifies the user. Enforces sign-in on a private site, the CSRF rule and body sizes."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, static = Request(scope), scope["path"].startswith("/static/")
        request.state.user = None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_STATIC_HEADERS if static else _HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        app = self._app
        try:
            if not static and scope["path"] != "/healthz":
                await self._admit(request)
            receive = self._limit_body(request, receive)
        except (HTTPException, HostFault) as error:
            app = error_response(request, error)
        await app(scope, receive, send_with_headers)

    async def _admit(self, request: Request) -> None:
        self._site.ladder.settings_file.reload(self._site.service.report)
        settings = self._site.ladder.settings
        self._check_host(request)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            user = await run_in_threadpool(
                self._site.read, tokens.holder, secret.strip(), Purpose.API
            )
            if user is None:
                raise HTTPException(401, "This API token is wrong or revoked. Make a new one.")
        elif secret := request.cookies.get(COOKIE, ""):
            user = await run_in_threadpool(self._site.read, tokens.holder, secret, Purpose.SESSION)
        else:
            user = None
        request.state.user = user
        if request.method not in ("GET", "HEAD", "OPTIONS") and self._is_forged(request, user):
            raise HTTPException(403, "This request did not come from the site's own pages.")
        public = (request.method, request.scope["path"]) in _ALWAYS_PUBLIC
        if settings.private and user is None and not public:
            raise HTTPException(401, NOT_SIGNED_IN)

    def _check_host(self, request: Request) -> None:
        """Prevents DNS rebinding, by which any web page could reach a site on loopback."""
        known = (*LOOPBACK, urlsplit(self._site.ladder.settings.url).hostname)
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if self._site.local and name not in known:
            raise HTTPException(
                421,
                "The site does not know this address. Its organiser can set url in ladder.toml.",
            )

    def _is_forged(self, request: Request, user: User | None) -> bool:
        """Browsers say where a request comes from, in headers that no page can set."""
        if came_from := request.headers.get("sec-fetch-site"):
            return came_from != "same-origin"
        if origin := request.headers.get("origin"):
            own = f"{request.scope['scheme']}://{request.headers.get('host')}"
            return origin not in (own, self._site.ladder.settings.url)
        return user is not None and user.by_cookie

    def _limit_body(self, request: Request, receive: Receive) -> Receive:
        left = {
            "/api/v1/submissions": self._site.ladder.settings.limits.packed_mb * MB,
            "/api/v1/admin/class-list": reader.SIZE_LIMIT,
            "/api/v1/admin/class-list/import": 2 * reader.SIZE_LIMIT,  # It is in Base64.
            "/api/v1/admin/settings": 4 * _BODY_LIMIT,
        }.get(request.scope["path"], _BODY_LIMIT)
        size = f"{left // MB} MB" if left >= MB else f"{left // 1024} KB"
        too_large = HTTPException(413, f"This is larger than the limit of {size}. Send less.")
        if int(request.headers.get("content-length", 0)) > left:
            raise too_large

        async def counted() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise too_large
            return message

        return counted
