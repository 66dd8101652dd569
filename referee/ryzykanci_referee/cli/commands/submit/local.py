"""Submitting to a ladder on this machine."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload
from ryzykanci_referee.cli.commands.ladder.options import open_to_play
from ryzykanci_referee.cli.terminal import stop_signals
from ryzykanci_referee.errors import Failed, Stopped
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.models import PENDING, Status, Submission, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.settings import now, when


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
        _follow(ladder, number, show, stop.is_set)
    with ladder.reading() as session:
        done = session.get_one(Submission, number)
        version = session.get(Version, done.version_id) if done.version_id else None
        summary = {key: getattr(done, key) for key in ("status", "name", "digest", "log")}
        return {"submission": number, "version": version and version.number, **summary}


def _follow(
    ladder: Ladder, number: int, show: Callable[[str], None], should_stop: Callable[[], bool]
) -> None:
    """Show its progress. A running ladder checks it in one of its slots, and otherwise we do."""
    shown, place = "", 0
    ours: Future[Submission | None] | None = None
    with ThreadPoolExecutor(1) as thread:
        while not should_stop():
            if ours and ours.done() and not isinstance(ours.exception(), Stopped):
                ours.result()
                ours = None
            if ours is None and not ladder.is_running():
                ours = thread.submit(submissions.examine, ladder, number, should_stop)
            with ladder.reading() as session:
                submission = session.get_one(Submission, number)
                if news := submission.log.removeprefix(shown):
                    show(news.rstrip("\n"))
                shown = submission.log
                if submission.status not in PENDING:
                    return
                now_at = submissions.place_in_queue(session, submission)
                if submission.status == Status.QUEUED and ours is None and now_at != place:
                    show(f"It is number {(place := now_at)} in the queue.")
            time.sleep(0.1)
    raise Failed(
        f"Stopped. Submission {number} stays in the queue, and `ladder run` will check it."
    )
