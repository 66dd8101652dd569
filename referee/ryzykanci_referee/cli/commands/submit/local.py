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
from ryzykanci_referee.errors import Failed, HostFault, Overloaded, Stopped
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.database import Outage
from ryzykanci_referee.ladder.db.models import PENDING
from ryzykanci_referee.ladder.moments import now, when
from ryzykanci_referee.ladder.views.queues import get_submission

_POLL_SECONDS, _RETRY_SECONDS = 0.1, 2


def submit_local(
    pack: Callable[[Limits], Upload],
    folder: Path,
    owner: str,
    dry_run: bool,
    sandboxed: bool,
    show: Callable[[str], None],
) -> Iterator[dict[str, Any]]:
    """Yields the submission until it has a verdict. If no ladder runs, this process checks it.

    It waits through an outage of the database, a full disk and an overloaded host.
    """
    received_at = now()
    ladder = open_to_play(folder, sandboxed)
    upload = pack(ladder.settings.limits)
    ours: Future[object] | None = None
    told = False
    with stop_signals() as stop, ThreadPoolExecutor(1) as thread:
        number = submissions.receive(ladder, owner, upload, received_at, dry_run)
        show(f"Received as submission {number} at {when(received_at, ladder.settings.deadline)}.")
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
