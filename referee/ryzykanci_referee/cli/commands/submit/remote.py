"""Submitting to a contest site."""

import time
from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from typing import Any

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.cli.api_client import Server, Unreachable, token_for
from ryzykanci_referee.cli.terminal import stop_signals
from ryzykanci_referee.errors import Failed

_POLL_SECONDS, _RETRY_SECONDS = 0.5, 60


def submit_remote(
    pack: Callable[[Limits], Upload], address: str, dry_run: bool, show: Callable[[str], None]
) -> dict[str, Any]:
    server = Server(address)
    server.use(token_for(server))
    theirs = server.ask("GET", "/contest")["limits"]
    upload = pack(Limits(**{f.name: theirs[f.name] for f in fields(Limits) if f.name in theirs}))
    query = {"filename": f"{upload.program.name}.zip", "dry_run": dry_run}
    received = server.ask("POST", "/submissions", params=query, content=upload.archive)
    at = datetime.fromisoformat(received["received_at"]).astimezone()
    show(f"Received as submission {received['id']} at {at:%Y-%m-%d %H:%M:%S %Z}.")
    done = _follow(server, received, show)
    if done["bot_id"]:
        show(f"Its page is {server.address}/bots/{done['bot_id']}")
    return done


def _follow(server: Server, latest: dict[str, Any], show: Callable[[str], None]) -> dict[str, Any]:
    """Show the check's progress. It keeps trying while the server restarts."""
    path, shown, place, heard_at = f"/submissions/{latest['id']}", "", None, time.monotonic()
    with stop_signals() as stop:
        while not stop.is_set() and time.monotonic() < heard_at + _RETRY_SECONDS:
            if latest["place_in_queue"] not in (None, place):
                show(f"It is number {(place := latest['place_in_queue'])} in the queue.")
            if news := latest["log"].removeprefix(shown):
                show(news.rstrip("\n"))
            shown = latest["log"]
            if latest["status"] not in ("queued", "checking"):
                return latest
            time.sleep(_POLL_SECONDS)
            try:
                latest, heard_at = server.ask("GET", path), time.monotonic()
            except Unreachable:
                continue
    why = "Stopped." if stop.is_set() else "The server no longer answers."
    raise Failed(f"{why} The submission stays in the queue: see {server.address}{path}")
