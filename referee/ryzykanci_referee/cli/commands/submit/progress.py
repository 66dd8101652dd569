"""Showing a submission's check as it goes."""

from collections.abc import Callable, Iterator
from typing import Any


def show_until_done(
    updates: Iterator[dict[str, Any]], show: Callable[[str], None]
) -> dict[str, Any]:
    """Returns the last update."""
    log, place = "", None
    for latest in updates:
        if latest["place_in_queue"] not in (None, place):
            show(f"It is number {(place := latest['place_in_queue'])} in the queue.")
        if news := latest["log"].removeprefix(log):
            show(news.rstrip("\n"))
        log = latest["log"]
    return latest


def how_to_replace(submission: dict[str, Any], names: list[str], replaces: str | None) -> str:
    """Advice, if the upload's name alone made it a second bot. `names` are the owner's bots."""
    if replaces is None and submission["version"] == 1 and len(names) > 1:
        return "To make an upload the next version of another bot of yours, add --replaces NAME."
    return ""
