"""Submitting to a contest site."""

import time
from collections.abc import Callable, Iterator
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
) -> Iterator[dict[str, Any]]:
    """Yields the submission until it has a verdict, or waits for packages.

    It keeps trying while the server or its database restarts.
    """
    server = Server(address)
    server.use(token_for(server))
    theirs = server.ask("GET", "/contest")["limits"]
    upload = pack(Limits(**{f.name: theirs[f.name] for f in fields(Limits) if f.name in theirs}))
    query = {"filename": f"{upload.program.name}.zip", "dry_run": dry_run}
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
