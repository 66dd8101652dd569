"""Submitting to a ladder on this machine."""

import time
from collections.abc import Callable, Iterator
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
from ryzykanci_referee.ladder.settings import now, when
from ryzykanci_referee.ladder.views.queues import get_submission


def submit_local(
    pack: Callable[[Limits], Upload],
    folder: Path,
    owner: str,
    dry_run: bool,
    sandboxed: bool,
    show: Callable[[str], None],
) -> Iterator[dict[str, Any]]:
    """Yields the submission until it has a verdict. If no ladder runs, this process checks it."""
    received_at = now()
    ladder = open_to_play(folder, sandboxed)
    upload = pack(ladder.settings.limits)
    ours: Future[object] | None = None
    with stop_signals() as stop, ThreadPoolExecutor(1) as thread:
        number = submissions.receive(ladder, owner, upload, received_at, dry_run)
        show(f"Received as submission {number} at {when(received_at, ladder.settings.deadline)}.")
        while not stop.is_set():
            if ours and ours.done() and not isinstance(ours.exception(), Stopped):
                ours.result()
                ours = None
            if ours is None and not ladder.is_running():
                ours = thread.submit(submissions.examine, ladder, number, stop.is_set)
            with ladder.reading() as session:
                latest = get_submission(session, number)
            yield latest.model_dump(mode="json") | ({"place_in_queue": None} if ours else {})
            if latest.status not in PENDING:
                return
            time.sleep(0.1)
    raise Failed(f"Stopped. Submission {number} stays in the queue. `ladder run` will check it.")
