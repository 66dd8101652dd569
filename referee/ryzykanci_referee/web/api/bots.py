"""Bots and their versions."""

import zlib
from datetime import datetime

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ryzykanci import Threat
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.db.models import Owner, RatingPoint, Source, StoredLog
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results.ratings import standing_of
from ryzykanci_referee.ladder.results.totals import Totals, totals_of
from ryzykanci_referee.rating.intervals import rate_interval
from ryzykanci_referee.web.api.common import (
    Id,
    Page,
    Paged,
    PathId,
    QueryId,
    RequestBody,
    download,
    file_of,
    found,
)
from ryzykanci_referee.web.site import MaybeUser, SignedIn, TheSite, User

router = APIRouter(tags=["bots"])


class Version(BaseModel):
    id: int
    number: int
    language: str
    received_at: datetime
    active: bool
    benched: bool
    bench_reason: str | None = Field(description="For its owner alone.")
    rating: float
    mu: float
    sigma: float
    games: int
    wins: int
    forfeits: int
    mean_score: float

    @classmethod
    def of(cls, version: models.Version, private: bool) -> "Version":
        own = ("id", "number", "language", "received_at", "active")
        return cls.model_validate(
            standing_of(version).as_json(0)
            | {key: getattr(version, key) for key in own}
            | {"benched": bool(version.benched)}
            | {"bench_reason": version.benched if private else None}
        )


class Bot(BaseModel):
    id: int
    name: str
    owner_id: int | None
    owner: str | None
    versions: list[Version]

    @classmethod
    def of(cls, bot: models.Bot, user: User | None) -> "Bot":
        private = user is not None and user.may_read(bot.owner_id)
        return cls(
            id=bot.id,
            name=bot.name,
            owner_id=bot.owner_id,
            owner=bot.owner.name if bot.owner else None,
            versions=[Version.of(version, private) for version in bot.versions],
        )


class Choice(RequestBody):
    version_id: Id | None = Field(description="Null withdraws the bot.")


class Points(BaseModel):
    gems: int
    artifacts: int
    maps: int


class ThreatCost(BaseModel):
    threat: int = Field(description="Its number in the protocol.")
    name: str
    faced: int
    cards_lost: int
    points_lost: int = Field(description="How much higher the scores would be with those cards.")


class Statistics(BaseModel):
    """Sums over its ladder games. The threats leave out those that it forfeited."""

    games: int
    points: Points
    threats: list[ThreatCost] = Field(description="The costliest first.")


class Opponent(BaseModel):
    bot_id: int
    name: str
    owner: str | None
    games: int
    ahead: float = Field(description="The share in which it was placed ahead. A draw is half.")
    low: float = Field(description="With `high`, the 95% Wilson interval of that.")
    high: float


class Rated(BaseModel):
    match_id: int
    games: int
    mu: float
    sigma: float


class Log(BaseModel):
    match_id: int
    forfeits: int
    text: str


@router.get("/bots")
def list_bots(site: TheSite, user: MaybeUser, paging: Paged, owner_id: QueryId = None) -> Page[Bot]:
    """Every bot, withdrawn ones too, newest first."""
    query = select(models.Bot).options(selectinload(models.Bot.versions))
    query = query.filter_by(owner_id=owner_id) if owner_id else query
    with site.ladder.reading() as session:
        bots, more = paging.newest_first(session, query, models.Bot.id)
        return Page(items=[Bot.of(bot, user) for bot in bots], next=more)


@router.get("/bots/{bot_id}")
def get_bot(bot_id: PathId, site: TheSite, user: MaybeUser) -> Bot:
    """A bot with its versions."""
    with site.ladder.reading() as session:
        return Bot.of(found(session.get(models.Bot, bot_id), "bot"), user)


@router.put("/bots/{bot_id}/active")
def choose_version(bot_id: PathId, asked: Choice, site: TheSite, user: SignedIn) -> Bot:
    """Say which version of your bot plays."""
    with site.ladder.writing() as session:
        bot = found(session.get(models.Bot, bot_id), "bot")
        if bot.owner_id != user.owner_id:
            raise HTTPException(403, "Only a bot's owner chooses its version.")
        chosen = next((v for v in bot.versions if v.id == asked.version_id), None)
        if asked.version_id:
            found(chosen, "version of this bot")
        owners.choose_version(session, site.ladder.settings, bot, chosen)
        changed = Bot.of(bot, user)
    site.cache.clear()
    return changed


@router.get("/versions/{version_id}/statistics")
def get_statistics(version_id: PathId, site: TheSite) -> Statistics:
    """Where its points come from, and what each threat has cost it."""
    with site.ladder.reading() as session:
        version = find_version(session, version_id)
        return statistics(version.games, totals_of(session, version_id))


@router.get("/versions/{version_id}/opponents")
def list_opponents(version_id: PathId, site: TheSite, paging: Paged) -> Page[Opponent]:
    """Its results against each bot on the ladder, the most often met first."""
    with site.ladder.reading() as session:
        return paging.of(
            opponents(session, totals_of(session, find_version(session, version_id).id))
        )


@router.get("/versions/{version_id}/ratings")
def list_ratings(version_id: PathId, site: TheSite, paging: Paged) -> Page[Rated]:
    """Its rating after each match, newest first."""
    with site.ladder.reading() as session:
        query = select(RatingPoint).filter_by(version_id=find_version(session, version_id).id)
        points, more = paging.newest_first(session, query, RatingPoint.match_id)
        return Page(items=[Rated.model_validate(vars(point)) for point in points], next=more)


@router.get("/versions/{version_id}/logs")
def list_logs(version_id: PathId, site: TheSite, user: SignedIn, paging: Paged) -> Page[Log]:
    """What your bot printed in its latest matches, and why it forfeited."""
    with site.ladder.reading() as session:
        query = select(StoredLog).filter_by(version_id=own_version(session, version_id, user).id)
        rows, more = paging.newest_first(session, query, StoredLog.match_id)
        logs = [
            Log(match_id=r.match_id, forfeits=r.forfeits, text=zlib.decompress(r.text).decode())
            for r in rows
        ]
        return Page(items=logs, next=more)


@router.get("/versions/{version_id}/source", **file_of("application/zip"))
def get_source(version_id: PathId, site: TheSite, user: SignedIn) -> Response:
    """Your bot's files, as the server keeps them."""
    with site.ladder.reading() as session:
        version = own_version(session, version_id, user)
        name = f"bot-{version.bot_id}-v{version.number}.zip"
        return download(session.get_one(Source, version.digest).archive, name, "application/zip")


def find_version(session: Session, version_id: int) -> models.Version:
    return found(session.get(models.Version, version_id), "version")


def own_version(session: Session, version_id: int, user: User) -> models.Version:
    version = find_version(session, version_id)
    if not user.may_read(version.bot.owner_id):
        raise HTTPException(403, "Only a bot's owner can see that.")
    return version


def statistics(games: int, totals: Totals) -> Statistics:
    threats = [
        ThreatCost(
            threat=int(number),
            name=str(Threat(int(number))),
            faced=totals.faced[number],
            cards_lost=totals.cards_lost[number],
            points_lost=points,
        )
        for number, points in totals.points_lost.most_common()
    ]
    points = Points(**{kind: totals.points[kind] for kind in Points.model_fields})
    return Statistics(games=games, points=points, threats=threats)


def opponents(session: Session, totals: Totals, most: int | None = None) -> list[Opponent]:
    met = {int(bot): games for bot, games in totals.met.most_common(most)}
    query = select(models.Bot.id, models.Bot.name, Owner.name).outerjoin(Owner)
    names = {bot: rest for bot, *rest in session.execute(query.where(models.Bot.id.in_(met)))}
    rows = []
    for bot, games in met.items():
        ahead = totals.ahead[str(bot)] + totals.level[str(bot)] / 2
        (name, owner), (low, high) = names[bot], rate_interval(ahead, games)
        rows.append(
            Opponent(
                bot_id=bot,
                name=name,
                owner=owner,
                games=games,
                ahead=ahead / games,
                low=low,
                high=high,
            )
        )
    return rows
