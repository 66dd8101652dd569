"""Uploading a bot, and following its check."""

import tempfile
from datetime import datetime
from pathlib import Path
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, HTTPException, Query, Request
from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.db.models import PENDING, Status, Version
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.settings import now
from ryzykanci_referee.web.api.common import Page, Paged, PathId, Text, found, raw_body
from ryzykanci_referee.web.rate_limits import too_many
from ryzykanci_referee.web.site import SignedIn, Site, TheSite, User

router = APIRouter(tags=["submissions"])
RATE, WAITING_LIMIT = "30 per hour", 3
_packing = CapacityLimiter(1)
"""Unpacking takes a core, which the bots need."""


class Submission(BaseModel):
    id: int
    name: str
    owner: str
    digest: str
    received_at: datetime
    dry_run: bool
    status: Status
    place_in_queue: int | None = Field(description="From 1, while it is queued.")
    log: str = Field(description="It grows as the check runs. Its last line says what plays.")
    bot_id: int | None
    version: int | None

    @classmethod
    def of(cls, session: Session, row: models.Submission) -> "Submission":
        version = session.get(Version, row.version_id) if row.version_id else None
        queued = row.status == Status.QUEUED
        own = ("id", "name", "digest", "received_at", "dry_run", "status", "log")
        return cls(
            **{key: getattr(row, key) for key in own},
            owner=row.owner.name,
            place_in_queue=submissions.place_in_queue(session, row) if queued else None,
            bot_id=version.bot_id if version else None,
            version=version.number if version else None,
        )


@router.post("/submissions", status_code=201, openapi_extra=raw_body("application/octet-stream"))
async def submit(
    request: Request,
    site: TheSite,
    user: SignedIn,
    filename: Annotated[Text, Query(description="It names a bot that does not name itself.")],
    dry_run: bool = False,
) -> Submission:
    """Queue a bot. The body is a .zip, a .tar.gz or a .py file."""
    await run_in_threadpool(_admit, site, user, dry_run)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            async for chunk in request.stream():  # guard.py cuts it off at the limit.
                file.write(chunk)
        received_at = now()  # With its last byte, however long it then waits.
        return await to_thread.run_sync(
            _receive, site, user, path, filename, received_at, dry_run, limiter=_packing
        )


@router.get("/submissions")
def list_submissions(
    site: TheSite, user: SignedIn, paging: Paged, everyone: bool = False
) -> Page[Submission]:
    """Yours, newest first. An admin may ask for everyone's."""
    if everyone and not user.admin:
        raise HTTPException(403, "Only an admin can see everyone's submissions.")
    query = select(models.Submission)
    query = query if everyone else query.filter_by(owner_id=user.owner_id)
    with site.ladder.reading() as session:
        rows, more = paging.newest_first(session, query, models.Submission.id)
        return Page(items=[Submission.of(session, row) for row in rows], next=more)


@router.get("/submissions/{submission_id}")
def get_submission(submission_id: PathId, site: TheSite, user: SignedIn) -> Submission:
    """One of yours, with its place in the queue and its log so far."""
    with site.ladder.reading() as session:
        row = found(session.get(models.Submission, submission_id), "submission")
        if not user.may_read(row.owner_id):
            raise HTTPException(403, "Only its owner can see a submission.")
        return Submission.of(session, row)


def _admit(site: Site, user: User, dry_run: bool) -> None:
    """Whatever can be refused before the upload is read."""
    site.ladder.check_room()
    with site.ladder.reading() as session:
        if not dry_run:
            owners.require_open(session, site.ladder.settings, user.account(session).owner, now())
        _require_room_in_queue(session, user)
    site.throttle.hit(RATE, "submissions", user.owner_id)


def _require_room_in_queue(session: Session, user: User) -> None:
    theirs = models.Submission.status.in_(PENDING) & (models.Submission.owner_id == user.owner_id)
    if (session.scalar(select(func.count()).where(theirs)) or 0) >= WAITING_LIMIT:
        raise too_many(f"{WAITING_LIMIT} of your submissions are waiting to be checked.", 60)


def _receive(
    site: Site, user: User, path: Path, filename: str, received_at: datetime, dry_run: bool
) -> Submission:
    settings = site.ladder.settings
    try:
        upload = pack(path, settings.limits, filename.replace("\\", "_").replace("/", "_") or "bot")
    except Failed as failure:
        raise BadInput(str(failure)) from None
    with site.ladder.writing() as session:
        _require_room_in_queue(session, user)
        owner = user.account(session).owner
        row = submissions.enqueue(session, settings, owner, upload, received_at, dry_run)
        return Submission.of(session, row)
