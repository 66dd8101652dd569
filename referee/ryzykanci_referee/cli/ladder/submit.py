"""`ryzykanci submit`"""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.bots.upload import pack
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.ladder.options import HERE, Folder, OwnerName, Sandboxed, open_to_play
from ryzykanci_referee.cli.terminal import print_json, remark, say, stop_signals
from ryzykanci_referee.errors import Failed, Stopped
from ryzykanci_referee.ladder import submissions
from ryzykanci_referee.ladder.models import PENDING, Status, Submission, Version
from ryzykanci_referee.ladder.settings import now, when
from ryzykanci_referee.ladder.store import Ladder


def submit(
    bot: Annotated[str, Argument(metavar="BOT", help="A folder, a .py file, a .zip or a .tar.gz.")],
    owner: OwnerName,
    folder: Folder = HERE,
    dry_run: Annotated[bool, Option("--dry-run", help="Do all but replace the version.")] = False,
    sandboxed: Sandboxed = True,
    as_json: options.Json = False,
) -> None:
    """Build and check a bot, and enter it on a ladder."""
    received_at = now()
    ladder = open_to_play(folder, sandboxed)
    if bot.lower() in BUNDLED and not os.path.exists(bot):
        upload = pack(bundled_source(bot.lower()), ladder.settings.limits)
        upload = replace(upload, program=replace(upload.program, name=bot.lower()))
    else:
        upload = pack(Path(bot).expanduser(), ladder.settings.limits)
    show = remark if as_json else say
    with stop_signals() as stop:
        number = submissions.receive(ladder, owner, upload, received_at, dry_run)
        show(f"Received as submission {number} at {when(received_at, ladder.settings.deadline)}.")
        _follow(ladder, number, show, stop.is_set)
    with ladder.reading() as session:
        done = session.get_one(Submission, number)
        version = session.get(Version, done.version_id) if done.version_id else None
        if as_json:
            summary = {
                "status": done.status,
                "name": done.name,
                "digest": done.digest,
                "log": done.log,
            }
            print_json({"submission": number, "version": version and version.number, **summary})
        raise Exit(0 if done.status == Status.ACCEPTED else 1)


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
