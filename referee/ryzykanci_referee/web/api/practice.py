"""Unrated matches against chosen bots."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.play.practice import plan_practice
from ryzykanci_referee.ladder.settings import now
from ryzykanci_referee.web.api.bots import find_version
from ryzykanci_referee.web.api.common import Id, Page, Paged, PathId, RequestBody, found
from ryzykanci_referee.web.rate_limits import too_many
from ryzykanci_referee.web.site import SignedIn, Site, TheSite

router = APIRouter(tags=["practice"])
RATE, MAX_DEALS = "20 per hour", 4


class Challenge(RequestBody):
    version_id: Id = Field(description="Any version of yours.")
    against: list[Id] = Field(
        [], max_length=MAX_SEATS - 1, description="Bots' ids. None means the yardsticks."
    )
    deals: int = Field(2, ge=1, le=MAX_DEALS, description="Each is played in every seat.")


class Practice(BaseModel):
    id: int
    asked_at: datetime
    version_id: int
    players: list[str]
    deals: int
    status: Literal["queued", "playing", "played", "failed"]
    match_id: int | None = Field(description="Give it to /games.")

    @classmethod
    def of(cls, session: Session, site: Site, row: models.Practice) -> "Practice":
        playing = row.id in site.service.planner.practising
        return cls(
            id=row.id,
            asked_at=row.asked_at,
            version_id=row.versions[0],
            players=[find_version(session, version).bot.label for version in row.versions],
            deals=row.deals,
            status=("playing" if playing else "queued")
            if row.waiting
            else ("played" if row.match_id else "failed"),
            match_id=row.match_id,
        )


@router.post("/practice", status_code=201)
def ask_for_practice(asked: Challenge, site: TheSite, user: SignedIn) -> Practice:
    """Queue an unrated match. That works after the deadline too."""
    site.ladder.check_room()
    with site.ladder.writing() as session:
        own = find_version(session, asked.version_id)
        if own.bot.owner_id != user.owner_id:
            raise HTTPException(403, "You can practise only with a bot of your own.")
        opponents = [_opponent(session, bot_id) for bot_id in asked.against]
        planned = plan_practice(session, site.ladder.settings, own, opponents, asked.deals)
        theirs = models.Practice.waiting & (models.Practice.owner_id == user.owner_id)
        if session.scalar(select(func.count()).where(theirs)):
            raise too_many("Your last practice match is not over yet.", 30)
        site.throttle.hit(RATE, "practice matches", user.owner_id)
        versions = [entrant.version_id for entrant in planned.entrants]
        row = models.Practice(
            owner_id=user.owner_id, asked_at=now(), versions=versions, deals=asked.deals
        )
        session.add(row)
        session.flush()
        return Practice.of(session, site, row)


@router.get("/practice")
def list_practice(site: TheSite, user: SignedIn, paging: Paged) -> Page[Practice]:
    """Your practice matches, newest first."""
    with site.ladder.reading() as session:
        query = select(models.Practice).filter_by(owner_id=user.owner_id)
        rows, more = paging.newest_first(session, query, models.Practice.id)
        return Page(items=[Practice.of(session, site, row) for row in rows], next=more)


@router.get("/practice/{practice_id}")
def get_practice(practice_id: PathId, site: TheSite, user: SignedIn) -> Practice:
    """One of your practice matches."""
    with site.ladder.reading() as session:
        row = found(session.get(models.Practice, practice_id), "practice match")
        if not user.may_read(row.owner_id):
            raise HTTPException(403, "This is somebody else's practice match.")
        return Practice.of(session, site, row)


def _opponent(session: Session, bot_id: int) -> models.Version:
    bot = found(session.get(models.Bot, bot_id), "bot")
    if bot.active is None or bot.active.benched:
        raise Failed(f"{bot.label} is not playing at present. Choose another.")
    return bot.active
