"""`ryzykanci login`"""

import getpass
import platform
import sys
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli.api_client import Server, save_token
from ryzykanci_referee.cli.terminal import say
from ryzykanci_referee.errors import BadInput


def login(
    address: Annotated[str, Argument(metavar="URL", help="The contest site.")],
    nickname: Annotated[str | None, Option(show_default="asked for")] = None,
    with_token: Annotated[
        bool, Option("--with-token", help="Ask for an API token instead of a password.")
    ] = False,
) -> None:
    """Sign in to a contest site, and save a token for `submit --server`."""
    server = Server(address)
    if with_token:
        token = _ask("API token", secret=True).strip()
    else:
        nickname = nickname or _ask("Nickname")
        credentials = {"nickname": nickname, "password": _ask("Password", secret=True)}
        server.ask("POST", "/session", json=credentials)
        try:
            name = f"ryzykanci login on {platform.node()}"
            token = server.ask("POST", "/tokens", json={"name": name})["token"]
        finally:
            server.ask("DELETE", "/session")
    server.use(token)
    me = server.ask("GET", "/me")
    say(f"Signed in as {me['nickname']}. The token is in {save_token(server, token)}.\n")
    say(f"  ryzykanci submit BOT --server {server.address}")


def _ask(what: str, secret: bool = False) -> str:
    """Ask at the terminal, or read a line if standard input is not a terminal."""
    try:
        if not sys.stdin.isatty():
            return input().rstrip("\r")
        return getpass.getpass(f"{what}: ") if secret else input(f"{what}: ")
    except (EOFError, UnicodeError):
        raise BadInput(f"{what}: nothing was entered. Type it, or pipe it in as a line.") from None
