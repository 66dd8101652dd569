"""Submitting to a ladder on this machine."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.cli.commands.ladder.playing import open_to_play
from ryzykanci_referee.cli.terminal import stop_signals
from ryzykanci_referee.errors import Failed, Stopped
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.models import PENDING
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.settings import now, when
from ryzykanci_referee.ladder.views.queues import get_submission


def submit_local(
    pack: Callable[[Limits], Upload],
    folder: Path,
    owner: str,
    dry_run: bool,
    sandboxed: bool,
    show: Callable[[str], None],
) -> dict[str, Any]:
    received_at = now()
    ladder = open_to_play(folder, sandboxed)
    upload = pack(ladder.settings.limits)
    with stop_signals() as stop:
        number = submissions.receive(ladder, owner, upload, received_at, dry_run)
        show(f"Received as submission {number} at {when(received_at, ladder.settings.deadline)}.")
        return _follow(ladder, number, show, stop.is_set)


def _follow(
    ladder: Ladder, number: int, show: Callable[[str], None], should_stop: Callable[[], bool]
) -> dict[str, Any]:
    """Show the check's progress. If the ladder is not running, this process does the check."""
    shown, place = "", None
    ours: Future[object] | None = None
    with ThreadPoolExecutor(1) as thread:
        while not should_stop():
            if ours and ours.done() and not isinstance(ours.exception(), Stopped):
                ours.result()
                ours = None
            if ours is None and not ladder.is_running():
                ours = thread.submit(submissions.examine, ladder, number, should_stop)
            with ladder.reading() as session:
                latest = get_submission(session, number)
            if news := latest.log.removeprefix(shown):
                show(news.rstrip("\n"))
            shown = latest.log
            if latest.status not in PENDING:
                return latest.model_dump(mode="json")
            if ours is None and latest.place_in_queue not in (None, place):
                show(f"It is number {(place := latest.place_in_queue)} in the queue.")
            time.sleep(0.1)
    raise Failed(f"Stopped. Submission {number} stays in the queue. `ladder run` will check it.")
