"""For admins: benching, deadlines, the finals and the grades."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from ryzykanci_referee.ladder.people import deadlines, owners
from ryzykanci_referee.ladder.play import site_planner
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH, Budget, plan_finals
from ryzykanci_referee.ladder.results import grades
from ryzykanci_referee.ladder.results.export import csv_text
from ryzykanci_referee.ladder.views.bots import Version
from ryzykanci_referee.web.parameters import PathId, RequestBody, Text, file_of
from ryzykanci_referee.web.rendering import download
from ryzykanci_referee.web.site import TheSite, admin_only

router = APIRouter(prefix="/admin", tags=["admin"], dependencies=[Depends(admin_only)])


class Bench(RequestBody):
    reason: Text | None = Field(description="The owner sees it. Null lets the bot play again.")


class Freeze(RequestBody):
    frozen: bool


class Until(RequestBody):
    until: Text = Field(description='Like "2027-01-17 12:00 Europe/Warsaw". Empty removes it.')


class Extension(BaseModel):
    until: datetime | None


class FinalsPlan(RequestBody):
    games_each: int = Field(GAMES_EACH, ge=1, le=10**6)
    hours: float | None = Field(None, ge=0.001, le=10**4, description="The time limit.")
    new: bool = Field(False, description="Start again with the current bots, instead of resuming.")


class FinalsEstimate(BaseModel):
    bots: int
    rounds: int
    games: int
    games_each: int
    hours: float = Field(description="The time for the games that are left.")
    summary: str


@router.put("/versions/{version_id}/bench")
def bench_version(version_id: PathId, asked: Bench, site: TheSite) -> Version:
    """Stop a version from playing, or let it play again."""
    with site.changing() as session:
        reason = None if asked.reason is None else asked.reason or "The organiser benched it."
        owners.bench(version := owners.get_version(session, version_id), reason)
    return Version.of(version, private=True)


@router.put("/freeze")
def freeze(asked: Freeze, site: TheSite) -> Freeze:
    """Close submissions, or open them again."""
    with site.changing() as session:
        deadlines.set_frozen(session, asked.frozen)
    return asked


@router.put("/owners/{owner_id}/extension")
def extend(owner_id: PathId, asked: Until, site: TheSite) -> Extension:
    """Let one owner submit after the deadline or a freeze."""
    with site.ladder.writing() as session:
        owner = owners.get_owner(session, owner_id)
        deadlines.extend(owner, asked.until if asked.until.strip() else None)
    return Extension(until=owner.extension)


@router.get("/finals/estimate")
def estimate_finals(plan: Annotated[FinalsPlan, Query()], site: TheSite) -> FinalsEstimate:
    """How long the finals would take with these options."""
    settings = site.ladder.settings
    budget = Budget(plan.games_each, plan.hours, site.service.match_jobs)
    with site.ladder.reading() as session:
        _, guess = plan_finals(session, settings, budget, plan.new)
        late = deadlines.still_open_to(session, settings)
    warning = f" Submissions are still open to {late}." if late else ""
    return FinalsEstimate(**vars(guess), summary=f"{guess}{warning}")


@router.post("/finals", status_code=202)
def start_finals(plan: FinalsPlan, site: TheSite) -> FinalsEstimate:
    """Check the waiting submissions, and then play the finals instead of ladder matches."""
    guess = estimate_finals(plan, site)
    with site.changing() as session:
        site_planner.start_finals(session, plan.games_each, plan.hours, plan.new)
    return guess


@router.delete("/finals", status_code=204)
def stop_finals(site: TheSite) -> None:
    """Stop the finals and go back to ladder matches. The finals can be resumed."""
    with site.changing() as session:
        site_planner.stop_finals(session)


@router.get("/grades", **file_of("text/csv"))
def get_grades(site: TheSite) -> Response:
    """The grades: the same owners.csv that `ryzykanci ladder export` writes."""
    text = csv_text(site.read(grades.owner_rows))
    return download(text.encode("utf-8-sig"), "owners.csv", "text/csv")
