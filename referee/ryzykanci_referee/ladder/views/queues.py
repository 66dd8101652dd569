"""What an owner has queued: submissions and practice matches."""

from collections.abc import Container, Sequence
from datetime import datetime
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.bots.needs import awaited_by
from ryzykanci_referee.ladder.bots.submissions import place_in_queue
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.db.models import Status, StoredMatch, Version
from ryzykanci_referee.ladder.errors import Forbidden, found
from ryzykanci_referee.ladder.people.owners import get_version
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.results.ratings import stored_matches
from ryzykanci_referee.ladder.views.games import NamedVersion
from ryzykanci_referee.ladder.views.paging import Page, Paging
from ryzykanci_referee.rating.standings import Standing, Standings


class Submission(BaseModel):
    id: int
    name: str
    owner_id: int
    owner: str
    digest: str
    received_at: datetime
    dry_run: bool
    status: Status
    place_in_queue: int | None = Field(description="Counted from 1. Null unless it is queued.")
    waiting_for: list[str] = Field(description="The packages that it needs and the server lacks.")
    log: str = Field(description="It grows during the check. The last line is the verdict.")
    bot_id: int | None
    version: int | None

    @classmethod
    def of(cls, session: Session, row: models.Submission) -> "Submission":
        version = session.get(Version, row.version_id) if row.version_id else None
        queued, waits = row.status == Status.QUEUED, row.status == Status.WAITING
        own = ("id", "name", "owner_id", "digest", "received_at", "dry_run", "status", "log")
        return cls(
            **{key: getattr(row, key) for key in own},
            owner=row.owner.name,
            place_in_queue=place_in_queue(session, row) if queued else None,
            waiting_for=[str(package) for package in awaited_by(row) if waits],
            bot_id=version.bot_id if version else None,
            version=version.number if version else None,
        )


class Player(NamedVersion):
    """One place at a practice table. It plays each deal from every seat."""

    games: int = Field(description="0 until the match is played.")
    wins: int
    forfeits: int
    mean_score: float


class Practice(BaseModel):
    id: int
    asked_at: datetime
    version_id: int
    players: list[str]
    results: list[Player] = Field(description="In the order of `players`.")
    deals: int
    status: Literal["queued", "playing", "played", "failed"]
    match_id: int | None = Field(description="Use it to filter /games.")

    @classmethod
    def of(cls, session: Session, row: models.Practice, running: Container[int]) -> "Practice":
        """`running` holds the ids of the practice matches that are being played."""
        return cls(
            id=row.id,
            asked_at=row.asked_at,
            version_id=row.versions[0],
            players=[get_version(session, version).bot.label for version in row.versions],
            results=practice_results(session, row.versions, row.match_id),
            deals=row.deals,
            status=("playing" if row.id in running else "queued")
            if row.waiting
            else ("played" if row.match_id else "failed"),
            match_id=row.match_id,
        )


def practice_results(
    session: Session, version_ids: Sequence[int], match_id: int | None
) -> list[Player]:
    """A version that is at the table twice has two results."""
    size = len(version_ids)
    totals = Standings({place: Standing("") for place in range(size)})
    for _, games in stored_matches(session, StoredMatch.id == match_id) if match_id else ():
        for rotation, game in enumerate(games):
            for seat, own in enumerate(game):
                totals.count((seat + rotation) % size, own.won, own.score, own.fault is not None)
    return [
        Player.model_validate(
            totals.by_key[place].as_json(0)
            | {"bot_id": v.bot_id, "name": v.bot.name, "version_id": v.id, "version": v.number}
            | {"owner_id": v.bot.owner_id, "owner": v.bot.owner and v.bot.owner.name}
        )
        for place, v in enumerate(get_version(session, number) for number in version_ids)
    ]


def list_submissions(
    session: Session, user: User, paging: Paging, everyone: bool = False
) -> Page[Submission]:
    if everyone and not user.admin:
        raise Forbidden("Only an admin can see everyone's submissions.")
    query = select(models.Submission)
    query = query if everyone else query.filter_by(owner_id=user.owner_id)
    return paging.newest_first(
        session, query, models.Submission.id, partial(Submission.of, session)
    )


def get_submission(session: Session, submission_id: int) -> Submission:
    """For the server's command line, which may see every submission."""
    return Submission.of(session, session.get_one(models.Submission, submission_id))


def own_submission(session: Session, submission_id: int, user: User) -> Submission:
    row = found(session.get(models.Submission, submission_id), "submission")
    if not user.may_read(row.owner_id):
        raise Forbidden("Only its owner can see a submission.")
    return Submission.of(session, row)


def list_practice(
    session: Session, user: User, paging: Paging, running: Container[int]
) -> Page[Practice]:
    query = select(models.Practice).filter_by(owner_id=user.owner_id)
    shown = partial(Practice.of, session, running=running)
    return paging.newest_first(session, query, models.Practice.id, shown)


def own_practice(session: Session, number: int, user: User, running: Container[int]) -> Practice:
    row = found(session.get(models.Practice, number), "practice match")
    if not user.may_read(row.owner_id):
        raise Forbidden("This is somebody else's practice match.")
    return Practice.of(session, row, running)
