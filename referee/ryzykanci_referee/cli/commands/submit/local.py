"""Submitting to a ladder on this machine."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.cli.commands.ladder.lineup import how_to_go_back
from ryzykanci_referee.cli.commands.ladder.playing import open_to_play
from ryzykanci_referee.cli.commands.submit.progress import how_to_replace
from ryzykanci_referee.cli.terminal import quoted, stop_signals
from ryzykanci_referee.errors import Failed, HostFault, Overloaded, Stopped
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.db.models import PENDING, Status
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now, when
from ryzykanci_referee.ladder.views.lineup import get_lineup
from ryzykanci_referee.ladder.views.queues import get_submission

_POLL_SECONDS, _RETRY_SECONDS = 0.1, 2


def submit_local(
    pack: Callable[[Limits], Upload],
    folder: Path,
    owner: str,
    replaces: str | None,
    dry_run: bool,
    sandboxed: bool,
    show: Callable[[str], None],
) -> Iterator[dict[str, Any]]:
    received_at = now()
    ladder = open_to_play(folder, sandboxed)
    upload = pack(ladder.settings.limits)
    with stop_signals() as stop:
        number = submissions.receive(ladder, owner, upload, received_at, dry_run, replaces)
        show(f"Received as submission {number} at {when(received_at, ladder.settings.deadline)}.")
        for latest in follow(ladder, number, stop, show):
            yield latest
    if latest["status"] == Status.WAITING:
        flags = f"--ladder {quoted(folder)}{'' if sandboxed else ' --no-sandbox'}"
        if not all(name.endswith("(maven)") for name in latest["waiting_for"]):
            show(f"To approve it: ryzykanci ladder approve {number} {flags}")
    with ladder.reading() as session:
        lineup = get_lineup(session, ladder.settings, latest["owner_id"])
    for bot in lineup.bots:
        if bot.go_back_to and bot.version:
            show(how_to_go_back(bot, latest["owner"], folder))
    if advice := how_to_replace(latest, lineup.names, replaces):
        show(advice)


def follow(
    ladder: Ladder, number: int, stop: Event, show: Callable[[str], None]
) -> Iterator[dict[str, Any]]:
    """Yields the submission until it leaves the queue. If no ladder runs, this process checks it.

    It waits through an outage of the database, a full disk and an overloaded host.
    """
    ours: Future[object] | None = None
    told = False
    with ThreadPoolExecutor(1) as thread:
        while not stop.is_set():
            try:
                if ours and ours.done() and not isinstance(ours.exception(), Stopped):
                    ended, ours = ours, None
                    ended.result()
                with ladder.reading() as session:
                    latest = get_submission(session, number)
            except (Outage, Overloaded) as error:
                if not told:
                    show(f"Still waiting. {error}")
                told = True
                stop.wait(_RETRY_SECONDS)
                continue
            except HostFault as fault:
                stop.set()
                raise HostFault(f"{fault}\nSubmission {number} stays in the queue.") from None
            if ours is None and latest.status in PENDING and not ladder.is_running():
                ours = thread.submit(submissions.examine, ladder, number, stop.is_set)
            yield latest.model_dump(mode="json") | ({"place_in_queue": None} if ours else {})
            if latest.status not in PENDING:
                return
            time.sleep(_POLL_SECONDS)
    raise Failed(f"Stopped. Submission {number} stays in the queue. `ladder run` will check it.")
