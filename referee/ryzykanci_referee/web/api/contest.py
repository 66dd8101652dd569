"""The contest: its terms, its standings, its finals and its kits."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.ladder.db.models import Owner
from ryzykanci_referee.ladder.ladder import fact
from ryzykanci_referee.ladder.people.owners import deadline_of, why_closed
from ryzykanci_referee.ladder.play.site_planner import finals_request
from ryzykanci_referee.ladder.results import standings
from ryzykanci_referee.ladder.settings import now
from ryzykanci_referee.web.api.common import Page, Paged, download, file_of
from ryzykanci_referee.web.site import MaybeUser, Site, TheSite

router = APIRouter(tags=["contest"])
BOARD_SECONDS = 2


class Contest(BaseModel):
    title: str
    deadline: datetime | None = Field(description="Yours, with any extension.")
    closed: str | None = Field(description="Why you may not submit now.")
    frozen: bool
    games: int
    seats: int
    move_ms: int
    reserve_ms: int
    bots_per_owner: int
    rating: str
    sandbox: bool
    limits: Limits
    toolchains: dict[str, str] | None = Field(description="Versions. Null if they are not known.")
    packages: dict[str, str] | None = Field(description="For Python, beside the SDK.")


class Standing(BaseModel):
    rank: int
    bot_id: int
    name: str
    owner_id: int | None
    owner: str | None = Field(description="Null for a yardstick.")
    version: int
    language: str
    rating: float = Field(description="mu − 3 sigma")
    mu: float
    sigma: float
    level_with_above: bool = Field(description="It cannot yet be told from the bot above.")
    games: int
    wins: int
    forfeits: int
    mean_score: float
    benched: bool
    best_place: int | None = Field(None, description="In the finals, at 95%.")
    worst_place: int | None = None


class FinalsState(BaseModel):
    state: Literal["none", "playing", "ended"]
    rounds: int = Field(description="Whole and rated.")
    started_at: datetime | None


@router.get("/contest")
def get_contest(site: TheSite, user: MaybeUser) -> Contest:
    """The deadline, the limits and the toolchains."""
    settings, available = site.ladder.settings, site.service.available
    with site.ladder.reading() as session:
        owner = session.get(Owner, user.owner_id) if user else None
        return Contest(
            title=settings.title,
            deadline=deadline_of(owner, settings),
            closed=why_closed(session, settings, owner, now()),
            frozen=fact(session, "frozen", False),
            games=standings.games_stored(session),
            seats=settings.seats,
            move_ms=settings.move_ms,
            reserve_ms=settings.reserve_ms,
            bots_per_owner=settings.bots_per_owner,
            rating=settings.rating,
            sandbox=site.ladder.sandboxed,
            limits=settings.limits,
            toolchains=available.toolchains if available else None,
            packages=available.packages if available else None,
        )


@router.get("/standings")
def list_standings(site: TheSite, paging: Paged) -> Page[Standing]:
    """The leaderboard, best first. It may be a few seconds old."""
    return paging.of(ladder_standings(site))


@router.get("/finals")
def get_finals(site: TheSite) -> FinalsState:
    """How far the latest finals are."""
    with site.ladder.reading() as session:
        finals, order = standings.latest_finals(session), finals_request(session)
        return FinalsState(
            state="playing" if order else "ended" if finals else "none",
            rounds=finals.rounds if finals else 0,
            started_at=finals.started_at if finals else None,
        )


@router.get("/finals/standings")
def list_finals_standings(site: TheSite, paging: Paged) -> Page[Standing]:
    """The latest finals' table, after their last whole round."""
    return paging.of(finals_standings(site))


@router.get("/kits/{language}", **file_of("application/zip"))
def get_kit(language: Language) -> Response:
    """A bot that builds and plays, as a .zip."""
    return download(_zipped_kit(language), f"{language}-bot.zip", "application/zip")


def ladder_standings(site: Site) -> list[Standing]:
    def read() -> list[Standing]:
        with site.ladder.reading() as session:
            return _standings(standings.ladder_rows(session))

    return site.cache.get("standings", BOARD_SECONDS, read)


def finals_standings(site: Site) -> list[Standing]:
    with site.ladder.reading() as session:
        if (finals := standings.rated_finals(session)) is None:
            return []
        key = ("finals", finals.id, finals.rounds)
        return site.cache.get(key, 300, lambda: _standings(standings.finals_rows(finals)))


def _standings(rows: Sequence[standings.Row]) -> list[Standing]:
    return [
        Standing.model_validate(
            row.as_json()
            | {
                "bot_id": row.version.bot_id,
                "owner_id": row.version.bot.owner_id,
                "benched": bool(row.version.benched),
                "level_with_above": above is not None
                and not row.standing.rating.apart_from(above.standing.rating),
            }
        )
        for above, row in zip([None, *rows], rows, strict=False)
    ]


@cache
def _zipped_kit(language: Language) -> bytes:
    packed = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as parent,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as files,
    ):
        create_kit(Path(parent, "mybot"), language)
        for path in sorted(Path(parent).rglob("*")):
            files.write(path, path.relative_to(parent))
    return packed.getvalue()
