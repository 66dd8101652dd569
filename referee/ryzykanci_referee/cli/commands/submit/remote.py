"""Submitting to a contest site."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from datetime import datetime
from typing import Any

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.cli.api_client import NotFound, Server, Unreachable, token_for
from ryzykanci_referee.cli.commands.submit.progress import how_to_replace
from ryzykanci_referee.cli.terminal import stop_signals
from ryzykanci_referee.errors import Failed

_POLL_SECONDS, _RETRY_SECONDS = 0.5, 60


def submit_remote(
    pack: Callable[[Limits], Upload],
    address: str,
    replaces: str | None,
    dry_run: bool,
    show: Callable[[str], None],
) -> Iterator[dict[str, Any]]:
    """Yields the submission until it has a verdict, or waits for packages.

    It keeps trying while the server or its database restarts.
    """
    server = Server(address)
    server.use(token_for(server))
    theirs = server.ask("GET", "/contest")["limits"]
    upload = pack(Limits(**{f.name: theirs[f.name] for f in fields(Limits) if f.name in theirs}))
    query = {"filename": f"{upload.program.name}.zip", "dry_run": dry_run}
    if replaces is not None:
        _require_replacing(server)
        query["replaces"] = replaces
    latest = server.ask("POST", "/submissions", params=query, content=upload.archive)
    at = datetime.fromisoformat(latest["received_at"]).astimezone()
    show(f"Received as submission {latest['id']} at {at:%Y-%m-%d %H:%M:%S %Z}.")
    path, heard_at = f"/submissions/{latest['id']}", time.monotonic()
    why = "The server no longer answers."
    with stop_signals() as stop:
        while not stop.is_set() and time.monotonic() < heard_at + _RETRY_SECONDS:
            yield latest
            if latest["status"] not in ("queued", "checking"):
                if latest["bot_id"]:
                    show(f"Its page is {server.address}/bots/{latest['bot_id']}")
                if latest["status"] == "waiting":
                    show(f"You need not submit it again. Follow it at {server.address}{path}")
                with suppress(Failed):  # An older server has no such route.
                    _advise(server, latest, replaces, show)
                return
            time.sleep(_POLL_SECONDS)
            try:
                latest, heard_at = server.ask("GET", path), time.monotonic()
            except Unreachable:
                why = "The server no longer answers."
            except Failed as failure:
                why = str(failure)
    why = "Stopped." if stop.is_set() else why
    raise Failed(f"{why} The submission stays in the queue: see {server.address}{path}")


def _require_replacing(server: Server) -> None:
    """An older server would ignore the parameter, and make a new bot."""
    try:
        server.ask("GET", "/me/lineup")
    except NotFound:
        raise Failed(
            f"{server.address} runs an older Ryzykanci, which has no --replaces. Give the bot's "
            'name in bot.toml instead, with a line like: name = "mybot"'
        ) from None


def _advise(
    server: Server, latest: dict[str, Any], replaces: str | None, show: Callable[[str], None]
) -> None:
    lineup = server.ask("GET", "/me/lineup")
    for bot in lineup["bots"]:
        if (back := bot["go_back_to"]) and bot["version"]:
            show(f"To go back to {bot['name']} version {back['version']}, open {server.address}/my")
    if advice := how_to_replace(latest, lineup["names"], replaces):
        show(advice)
