"""Talking to a contest site's API, and the tokens that `login` has saved."""

import ipaddress
import json
import os
import time
from pathlib import Path
from typing import Any

import httpx
import typer
from socksio import SOCKSError

from ryzykanci_referee.cli.network import new_client, why_unreachable
from ryzykanci_referee.cli.terminal import remark, warn
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.files import write_whole
from ryzykanci_referee.text import counted

TOKEN_VARIABLE = "RYZYKANCI_API_TOKEN"
_WAITS, _DEFAULT_WAIT_SECONDS, _MAX_WAIT_SECONDS = 10, 10, 600


class Unreachable(Failed):
    pass


class NotFound(Failed):
    pass


class Server:
    def __init__(self, typed: str) -> None:
        """`typed` may be the address of any of its pages, and may lack the scheme."""
        try:
            url = httpx.URL(typed.strip() if "://" in typed else f"https://{typed.strip()}")
        except (httpx.InvalidURL, UnicodeError):
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise BadInput(f"{typed}: not a site's address. Give one like https://bots.example.org")
        local = _is_loopback(url.host)
        scheme = "http" if local and "://" not in typed else url.scheme
        self.address = f"{scheme}://{url.netloc.decode()}"
        if scheme == "http" and not local:
            warn(f"{self.address} has no TLS, so others on the network can read what is sent.")
        self._use_proxy = not local or scheme == "https"  # A proxy cannot reach our loopback.
        self._client = new_client(
            self._use_proxy,
            base_url=f"{self.address}/api/v1",
            headers={"Origin": self.address},
            timeout=120,
        )

    def use(self, token: str) -> None:
        if not (token.isascii() and token.isprintable() and token):
            raise BadInput(f"That is not an API token. Copy one from {self.address}/account")
        self._client.headers["Authorization"] = f"Bearer {token}"

    def ask(self, method: str, path: str, **request: Any) -> Any:
        return self._answer(self._send(method, path, **request))

    def get(self, path: str, **query: Any) -> Any:
        """Like `ask`, but it waits out a rate limit. A None in the `query` is left out."""
        params = {key: value for key, value in query.items() if value is not None}
        response = self._send("GET", path, params=params)
        for _ in range(_WAITS):
            if response.status_code != 429 or (seconds := _wait_in(response)) > _MAX_WAIT_SECONDS:
                break
            remark(f"The site asks for a pause. Waiting {counted(seconds, 'second')}.")
            time.sleep(seconds)
            response = self._send("GET", path, params=params)
        if response.status_code == 429:
            raise Failed(f"{self.address} refuses more requests for now. Try again later.")
        if response.status_code == 401:
            raise Failed(
                f"{self.address} needs you to sign in. Run `ryzykanci login {self.address}`."
            )
        return self._answer(response)

    def _send(self, method: str, path: str, **request: Any) -> httpx.Response:
        try:
            return self._client.request(method, path, **request)
        except (httpx.HTTPError, SOCKSError) as error:
            raise Unreachable(f"{self.address} {why_unreachable(error, self._use_proxy)}") from None

    def _answer(self, response: httpx.Response) -> Any:
        if response.status_code == 204:
            return None
        if response.is_redirect:
            raise Failed(
                f"{self.address} has moved to {response.headers['location']}. Use that URL."
            )
        try:
            answer = response.json()
            if response.is_success:
                return answer
            raise (NotFound if response.status_code == 404 else Failed)(str(answer["detail"]))
        except (ValueError, KeyError, TypeError):
            kind = Unreachable if response.is_server_error else Failed
            raise kind(
                f"{self.address} answered with status {response.status_code}, and does not look "
                "like a contest site. Check the address."
            ) from None


def _wait_in(response: httpx.Response) -> int:
    try:
        return max(0, int(response.headers["retry-after"]))
    except (KeyError, ValueError):
        return _DEFAULT_WAIT_SECONDS


def saved_token(server: Server) -> str | None:
    return os.environ.get(TOKEN_VARIABLE, "").strip() or _saved().get(server.address)


def token_for(server: Server) -> str:
    if token := saved_token(server):
        return token
    raise BadInput(
        f"You have no token for {server.address}. Run `ryzykanci login {server.address}`, or set "
        f"{TOKEN_VARIABLE}."
    )


def save_token(server: Server, token: str) -> Path:
    path = _tokens_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, json.dumps(_saved() | {server.address: token}, indent=2).encode(), 0o600)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Set {TOKEN_VARIABLE} instead.") from None
    return path


def _tokens_file() -> Path:
    return Path(typer.get_app_dir("ryzykanci"), "tokens.json")


def _saved() -> dict[str, str]:
    """By the site's address. A damaged file counts as empty, and `login` replaces it."""
    try:
        return {site: str(token) for site, token in json.loads(_tokens_file().read_bytes()).items()}
    except (OSError, ValueError, AttributeError):
        return {}


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
