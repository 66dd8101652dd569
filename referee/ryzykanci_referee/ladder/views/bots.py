"""Bots, their versions, and each version's statistics, ratings, logs and source."""

import math
import zlib
from datetime import datetime

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from ryzykanci import Threat
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.db.models import Owner, RatingPoint, StoredLog
from ryzykanci_referee.ladder.errors import Forbidden, found
from ryzykanci_referee.ladder.people import lineup
from ryzykanci_referee.ladder.people.lineup import State
from ryzykanci_referee.ladder.people.owners import get_version
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.results.ratings import standing_of
from ryzykanci_referee.ladder.results.totals import Totals
from ryzykanci_referee.ladder.views.paging import Page, Paging
from ryzykanci_referee.rating.intervals import rate_interval
from ryzykanci_referee.rating.skill import Rating


class Results(BaseModel):
    rating: float = Field(description="mu − 3 sigma")
    mu: float
    sigma: float
    games: int
    wins: int
    forfeits: int
    mean_score: float


class Version(Results):
    id: int
    number: int
    language: str
    received_at: datetime
    state: State
    summary: str | None = Field(description="Its state and why. Only for its owner and admins.")
    active: bool
    benched: bool
    bench_reason: str | None = Field(description="Shown only to its owner and admins.")

    @classmethod
    def of(cls, version: models.Version, private: bool) -> "Version":
        own = ("id", "number", "language", "received_at", "active")
        return cls.model_validate(
            standing_of(version).as_json(0)
            | {key: getattr(version, key) for key in own}
            | {"state": lineup.state_of(version), "benched": bool(version.benched)}
            | {"summary": lineup.describe(version) if private else None}
            | {"bench_reason": version.benched if private else None}
        )


class Bot(BaseModel):
    id: int
    name: str
    owner_id: int | None
    owner: str | None
    state: State
    versions: list[Version]
    disqualified: bool
    disqualified_for: str | None = Field(description="Shown only to its owner and admins.")

    @classmethod
    def of(cls, bot: models.Bot, user: User | None) -> "Bot":
        private = user is not None and user.may_read(bot.owner_id)
        return cls(
            id=bot.id,
            name=bot.name,
            owner_id=bot.owner_id,
            owner=bot.owner.name if bot.owner else None,
            state=lineup.bot_state(bot),
            versions=[Version.of(version, private) for version in bot.versions],
            disqualified=bool(bot.disqualified),
            disqualified_for=bot.disqualified if private else None,
        )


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
    """Sums over a version's ladder games. `threats` leaves out the games that it forfeited."""

    games: int
    points: Points
    threats: list[ThreatCost] = Field(description="Sorted by `points_lost`, highest first.")


class Opponent(BaseModel):
    bot_id: int
    name: str
    owner: str | None
    games: int
    ahead: float = Field(description="Share of games ahead of this bot. A draw counts as half.")
    low: float = Field(description="`low` to `high` is the 95% Wilson interval of `ahead`.")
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


def list_bots(session: Session, user: User | None, paging: Paging, owner: int | None) -> Page[Bot]:
    query = select(models.Bot).options(selectinload(models.Bot.versions))
    query = query.filter_by(owner_id=owner) if owner else query
    return paging.newest_first(session, query, models.Bot.id, lambda bot: Bot.of(bot, user))


def get_bot(session: Session, bot_id: int, user: User | None) -> Bot:
    return Bot.of(found(session.get(models.Bot, bot_id), "bot"), user)


def own_version(session: Session, version_id: int, user: User) -> models.Version:
    version = get_version(session, version_id)
    if not user.may_read(version.bot.owner_id):
        raise Forbidden("Only a bot's owner can see that.")
    return version


def list_ratings(session: Session, version_id: int, paging: Paging) -> Page[Rated]:
    query = select(RatingPoint).filter_by(version_id=get_version(session, version_id).id)
    return paging.newest_first(session, query, RatingPoint.match_id, lambda p: Rated(**vars(p)))


def rating_history(session: Session, version_id: int, most: int) -> list[tuple[int, Rating]]:
    """At most `most` evenly spaced pairs of games played and rating, ending with the latest."""
    query = select(RatingPoint.games, RatingPoint.mu, RatingPoint.sigma)
    query = query.filter_by(version_id=version_id).order_by(RatingPoint.match_id)
    rows = session.execute(query).all()
    kept = rows[:: -max(1, math.ceil(len(rows) / most))][::-1]
    return [(games, Rating(mu, sigma)) for games, mu, sigma in kept]


def list_logs(
    session: Session,
    version: models.Version,
    paging: Paging,
    match_id: int | None = None,
    only_forfeits: bool = False,
) -> Page[Log]:
    def shown(row: StoredLog) -> Log:
        return Log.model_validate(vars(row) | {"text": zlib.decompress(row.text).decode()})

    query = select(StoredLog).filter_by(version_id=version.id)
    query = query.filter_by(match_id=match_id) if match_id else query
    query = query.where(StoredLog.forfeits > 0) if only_forfeits else query
    return paging.newest_first(session, query, StoredLog.match_id, shown)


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
        share = {"ahead": ahead / games, "low": low, "high": high}
        rows.append(Opponent(bot_id=bot, name=name, owner=owner, games=games, **share))
    return rows
