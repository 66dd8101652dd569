"""Steering the contest."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Owner
from ryzykanci_referee.ladder.ladder import set_fact
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.people.owners import still_open_to
from ryzykanci_referee.ladder.play import site_planner
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH, Budget, plan_finals
from ryzykanci_referee.ladder.results import grades
from ryzykanci_referee.ladder.results.export import csv_text
from ryzykanci_referee.ladder.settings import read_moment
from ryzykanci_referee.web.api.bots import Version, find_version
from ryzykanci_referee.web.api.common import PathId, RequestBody, Text, download, file_of, found
from ryzykanci_referee.web.site import TheSite, admin_only

router = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(admin_only)])


class Bench(RequestBody):
    reason: Text | None = Field(description="Its owner sees this. Null lets it play again.")


class Freeze(RequestBody):
    frozen: bool


class Until(RequestBody):
    until: Text = Field(description='Like "2027-01-17 12:00 Europe/Warsaw". Empty ends it.')


class Extension(BaseModel):
    until: datetime | None


class FinalsPlan(RequestBody):
    games_each: int = Field(GAMES_EACH, ge=1, le=10**6)
    hours: float | None = Field(None, ge=0.001, le=10**4, description="At most.")
    new: bool = Field(False, description="Start again with today's bots, instead of resuming.")


class FinalsEstimate(BaseModel):
    bots: int
    rounds: int
    games: int
    games_each: int
    hours: float = Field(description="For what is still to be played.")
    summary: str


@router.put("/versions/{version_id}/bench")
def bench_version(version_id: PathId, asked: Bench, site: TheSite) -> Version:
    """Stop a version from playing, or let it play again."""
    with site.ladder.writing() as session:
        reason = None if asked.reason is None else asked.reason or "The organiser benched it."
        owners.bench(version := find_version(session, version_id), reason)
    site.cache.clear()
    return Version.of(version, private=True)


@router.put("/freeze")
def freeze(asked: Freeze, site: TheSite) -> Freeze:
    """Close submissions, or open them again."""
    with site.ladder.writing() as session:
        set_fact(session, "frozen", asked.frozen)
    site.cache.clear()
    return asked


@router.put("/owners/{owner_id}/extension")
def extend(owner_id: PathId, asked: Until, site: TheSite) -> Extension:
    """Let one owner submit after the deadline or a freeze."""
    try:
        until = read_moment(asked.until) if asked.until.strip() else None
    except ValueError as error:
        raise BadInput(f"An extension {error}") from None
    with site.ladder.writing() as session:
        found(session.get(Owner, owner_id), "owner").extension = until
    return Extension(until=until)


@router.get("/finals/estimate")
def estimate_finals(plan: Annotated[FinalsPlan, Query()], site: TheSite) -> FinalsEstimate:
    """How long such finals would take."""
    settings, budget = (
        site.ladder.settings,
        Budget(plan.games_each, plan.hours, site.service.match_jobs),
    )
    with site.ladder.reading() as session:
        _, guess = plan_finals(session, settings, budget, plan.new)
        late = still_open_to(session, settings)
    warning = f" Submissions are still open to {late}." if late else ""
    return FinalsEstimate(**vars(guess), summary=f"{guess}{warning}")


@router.post("/finals", status_code=202)
def start_finals(plan: FinalsPlan, site: TheSite) -> FinalsEstimate:
    """Check the queue, and then play the finals in place of the ladder's matches."""
    guess = estimate_finals(plan, site)
    with site.ladder.writing() as session:
        site_planner.start_finals(session, plan.games_each, plan.hours, plan.new)
    site.cache.clear()
    return guess


@router.delete("/finals", status_code=204)
def stop_finals(site: TheSite) -> None:
    """Go back to the ladder's matches. The finals can be resumed."""
    with site.ladder.writing() as session:
        site_planner.stop_finals(session)
    site.cache.clear()


@router.get("/grades", **file_of("text/csv"))
def get_grades(site: TheSite) -> Response:
    """The owners.csv of `ryzykanci ladder export`."""
    with site.ladder.reading() as session:
        text = csv_text(grades.owner_rows(session))
    return download(text.encode("utf-8-sig"), "owners.csv", "text/csv")
