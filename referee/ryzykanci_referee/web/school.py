"""Asking the school's OpenID Connect provider who a visitor is.

Nothing of the provider is cached, so new settings and new signing keys hold at once.
"""

import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx2
from authlib.integrations.base_client.errors import (
    InvalidIDTokenError,
    InvalidUserInfoError,
    MismatchingIssuerError,
    OAuthError,
)
from authlib.integrations.starlette_client import StarletteIntegration, StarletteOAuth2App

from ryzykanci_referee.ladder.settings import Settings

ATTEMPT_SECONDS = 15 * 60
"""How long a visitor may stay on the provider's pages."""
_MAX_ATTEMPTS = 20_000
_PATIENCE_SECONDS = 10
_AT_ONCE = 50
"""So that a slow provider cannot use up the server's sockets."""

_DOWN = "The school's sign-in service is not answering. Try again later."
_RUBBISH = "The school's sign-in service gave an answer that this site cannot read."
_UNTRUSTED = "The school's answer did not pass this site's security checks. Tell the organiser."
_REFUSED = "The school's sign-in service refused this site's request. Tell the organiser."


class NoSignIn(Exception):
    """The message is for the visitor. `cause` is for the server's log."""

    def __init__(self, status: int, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.status, self.cause = status, cause


@dataclass(frozen=True)
class Attempt:
    """A sign-in that has started and not ended."""

    then: str
    """The page to show afterwards."""
    redirect_uri: str
    nonce: str
    code_verifier: str
    started_at: float


class School:
    """For the event loop only. `browser` is a secret that the visitor keeps in a cookie."""

    def __init__(self) -> None:
        self._attempts: dict[tuple[str, ...], Attempt] = {}
        """The oldest comes first."""
        self._turns = anyio.Semaphore(_AT_ONCE)

    async def start(self, settings: Settings, browser: str, redirect_uri: str, then: str) -> str:
        """Returns the address of the provider's sign-in page."""
        async with self._provider(settings) as provider:
            made = await provider.create_authorization_url(redirect_uri)
        self._attempts[_key(settings, browser, made["state"])] = Attempt(
            then, redirect_uri, made["nonce"], made["code_verifier"], time.monotonic()
        )
        if len(self._attempts) > _MAX_ATTEMPTS:
            del self._attempts[next(iter(self._attempts))]
        return str(made["url"])

    def take_attempt(self, settings: Settings, browser: str, state: str) -> Attempt:
        """Each attempt can be taken once, and only by the browser that started it."""
        attempt = self._attempts.pop(_key(settings, browser, state), None)
        if attempt is None or time.monotonic() > attempt.started_at + ATTEMPT_SECONDS:
            raise NoSignIn(
                400,
                "This sign-in has expired, has been used, or did not start in this browser. "
                "Start again.",
            )
        return attempt

    async def verified_email(
        self, settings: Settings, attempt: Attempt, answer: Mapping[str, str]
    ) -> str:
        """`answer` is the query with which the provider sent the visitor back."""
        code = _code_in(answer, settings.oidc_issuer)
        async with self._provider(settings, code) as provider:
            token = await provider.fetch_access_token(
                attempt.redirect_uri, code=code, code_verifier=attempt.code_verifier
            )
            # This checks the signature, issuer, audience, expiry and nonce.
            claims = await provider.parse_id_token(token, attempt.nonce)
            if claims is None:
                raise ValueError("The token response has no ID token.")
            complete = "email" in claims and "email_verified" in claims
            if not complete and "userinfo_endpoint" in provider.server_metadata:
                token["userinfo"] = claims  # Without this, Authlib does not compare the two `sub`.
                claims = await provider.userinfo(token=token)
        return _email_in(claims)

    @asynccontextmanager
    async def _provider(
        self, settings: Settings, code: str = ""
    ) -> AsyncIterator[StarletteOAuth2App]:
        """Whatever goes wrong in the block becomes NoSignIn."""
        try:
            with anyio.fail_after(_PATIENCE_SECONDS):
                async with self._turns:
                    yield await _discover(settings)
        except Exception as error:  # Authlib raises errors of any type for a malformed answer.
            cause = f"{type(error).__name__}: {error}"
            if isinstance(error, TimeoutError):
                cause = f"No full answer in {_PATIENCE_SECONDS} seconds."
            for secret in filter(None, (settings.oidc_client_secret, code)):
                cause = cause.replace(secret, "***")  # A provider may quote what it was sent.
            raise NoSignIn(502, _message_for(error), f"{settings.oidc_issuer}: {cause}") from None


def _key(settings: Settings, browser: str, state: str) -> tuple[str, ...]:
    """With the issuer in the key, one provider's code is never sent to another."""
    return settings.oidc_issuer, browser, state


async def _discover(settings: Settings) -> StarletteOAuth2App:
    issuer = settings.oidc_issuer
    provider = StarletteOAuth2App(
        StarletteIntegration("school"),
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret or None,
        issuer=issuer,  # Authlib compares the discovery document and the ID token with it.
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": None},
    )
    found = await provider.load_server_metadata()
    for name in ("authorization_endpoint", "token_endpoint", "jwks_uri", "userinfo_endpoint"):
        if name in found and urlsplit(found[name]).scheme not in ("https", urlsplit(issuer).scheme):
            raise ValueError(f"{name} is not an HTTPS address.")
    methods = found.get("token_endpoint_auth_methods_supported") or ["client_secret_basic"]
    if settings.oidc_client_secret and "client_secret_basic" not in methods:
        provider.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
    return provider


def _message_for(error: Exception) -> str:
    match error:
        case TimeoutError() | httpx2.TransportError():
            return _DOWN
        case httpx2.HTTPStatusError():
            return _DOWN if error.response.is_server_error else _REFUSED
        case InvalidIDTokenError() | InvalidUserInfoError() | MismatchingIssuerError():
            return _UNTRUSTED
        case OAuthError(error="invalid_grant"):
            return "The school's sign-in service no longer accepts this sign-in. Start again."
        case OAuthError():
            return _REFUSED
    return _RUBBISH


def _code_in(answer: Mapping[str, str], issuer: str) -> str:
    if answer.get("iss", issuer) != issuer:
        raise NoSignIn(502, _UNTRUSTED, f"The redirect names another issuer: {answer['iss']}")
    if error := answer.get("error"):
        cause = f"The provider answered {error}: {answer.get('error_description', '')}"
        if error == "access_denied":
            raise NoSignIn(403, "The sign-in was cancelled, or the school refused it.", cause)
        down = error in ("server_error", "temporarily_unavailable")
        raise NoSignIn(502, _DOWN if down else _REFUSED, cause)
    if not answer.get("code"):
        raise NoSignIn(502, _RUBBISH, "The redirect has no code.")
    return answer["code"]


def _email_in(claims: Mapping[str, Any]) -> str:
    email, verified = claims.get("email"), claims.get("email_verified")
    if not email or not isinstance(email, str):
        raise NoSignIn(
            403,
            "The school did not give this site your email address. "
            "Ask the organiser for a sign-in link.",
            "The provider sent no email claim.",
        )
    if verified is not True and verified != "true":  # Some providers send it as text.
        raise NoSignIn(
            403,
            f"The school has not confirmed that {email} is your address. "
            "Ask the organiser for a sign-in link.",
            f"email_verified is {'missing' if verified is None else repr(verified)} for {email}.",
        )
    return email
