"""Uploading a bot, and following its check."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.bots import package_requests, submissions
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.views import queues
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.ladder.views.queues import Submission
from ryzykanci_referee.web.parameters import Paged, PathId, Text, raw_body
from ryzykanci_referee.web.rate_limits import SUBMISSION_RATE
from ryzykanci_referee.web.site import SignedIn, Site, TheSite

router = APIRouter(tags=["submissions"])
_packing = CapacityLimiter(1)
"""One upload is unpacked at a time, since the bots need the cores."""
_REPLACES = (
    "The name of your bot that this is the next version of, or empty for a new bot. "
    "Without it, the upload replaces your bot of the same name, if you have one."
)


@router.post("/submissions", status_code=201, openapi_extra=raw_body("application/octet-stream"))
async def submit(
    request: Request,
    site: TheSite,
    user: SignedIn,
    filename: Annotated[Text, Query(description="The bot's name, if bot.toml gives none.")],
    dry_run: bool = False,
    replaces: Annotated[Text | None, Query(description=_REPLACES)] = None,
) -> Submission:
    """Queue a bot. The body is a .zip, a .tar.gz or a .py file."""
    await run_in_threadpool(_admit, site, user, dry_run)
    with site.ladder.naming_full_disks(), scratch_folder() as folder:
        path = folder / "upload"
        with path.open("wb") as file:
            async for chunk in request.stream():  # guard.py enforces the size limit.
                file.write(chunk)
        received_at = now()  # The deadline applies to this time, not to the end of the queue.
        return await to_thread.run_sync(
            _receive, site, user, path, filename, received_at, dry_run, replaces, limiter=_packing
        )


@router.get("/submissions")
def list_submissions(
    site: TheSite, user: SignedIn, paging: Paged, everyone: bool = False
) -> Page[Submission]:
    """Your submissions, newest first. An admin may ask for everyone's."""
    return site.read(queues.list_submissions, user, paging, everyone)


@router.get("/submissions/{submission_id}")
def get_submission(submission_id: PathId, site: TheSite, user: SignedIn) -> Submission:
    """One of your submissions, with its place in the queue and its log so far."""
    return site.read(queues.own_submission, submission_id, user)


@router.delete("/submissions/{submission_id}")
def cancel_submission(submission_id: PathId, site: TheSite, user: SignedIn) -> Submission:
    """Cancel a submission of yours that waits for packages."""
    with site.ladder.writing() as session:
        row = package_requests.cancel(session, site.ladder.settings, user, submission_id)
        return Submission.of(session, row)


def _admit(site: Site, user: User, dry_run: bool) -> None:
    """The checks that can be made before the upload is read."""
    site.ladder.check_room()
    with site.ladder.reading() as session:
        if not dry_run:
            owner = user.account(session).owner
            deadlines.require_open(session, site.ladder.settings, owner, now())
        submissions.require_room_in_queue(session, user.owner_id)
    site.throttle.hit(SUBMISSION_RATE, "submissions", user.owner_id)


def _receive(
    site: Site,
    user: User,
    path: Path,
    filename: str,
    received_at: datetime,
    dry_run: bool,
    replaces: str | None,
) -> Submission:
    settings = site.ladder.settings
    try:
        upload = pack(path, settings.limits, filename.replace("\\", "_").replace("/", "_") or "bot")
    except Failed as failure:
        raise BadInput(str(failure)) from None
    with site.ladder.writing() as session:
        submissions.require_room_in_queue(session, user.owner_id)
        owner = user.account(session).owner
        row = submissions.enqueue(session, settings, owner, upload, received_at, dry_run, replaces)
        return Submission.of(session, row)
