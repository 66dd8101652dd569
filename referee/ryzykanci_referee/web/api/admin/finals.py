"""For admins: running the finals, and publishing their results."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from ryzykanci_referee.ladder.people import actions, deadlines
from ryzykanci_referee.ladder.play import site_planner
from ryzykanci_referee.ladder.play.finals_schedule import (
    GAMES_EACH,
    FinalsRequest,
    plan_finals,
)
from ryzykanci_referee.ladder.results import runs
from ryzykanci_referee.ladder.views import notices
from ryzykanci_referee.ladder.views.finals import FinalsState, get_finals
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import Id, PathId, RequestBody, Text
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()


class FinalsPlan(RequestBody):
    games_each: int = Field(GAMES_EACH, ge=1, le=10**6)
    hours: float | None = Field(None, ge=0.001, le=10**4, description="The time limit.")
    new: bool = Field(False, description="Start a new run with the current bots. Others are kept.")
    name: Text = Field("", description="The run to resume, or else the name of a new run.")
    trial: bool = Field(False, description="Start a trial, which gives no grades.")


class FinalsEstimate(BaseModel):
    bots: int
    rounds: int
    games: int
    games_each: int
    hours: float = Field(description="The time for the games that are left.")
    summary: str
    name: str


class Trial(RequestBody):
    trial: bool


class Published(RequestBody):
    run_id: Id


@router.get("/finals/estimate")
def estimate_finals(plan: Annotated[FinalsPlan, Query()], site: TheSite) -> FinalsEstimate:
    """How long the finals would take with these options."""
    settings, request = site.ladder.settings, FinalsRequest(**plan.model_dump())
    with site.ladder.reading() as session:
        run, guess = plan_finals(session, settings, request, site.service.match_jobs)
        late = deadlines.still_open_to(session, settings)
        said = [str(guess), *notices.before_resuming(session, settings, run)]
        said += [f"Submissions are still open to {late}."] if late else []
        summary = " ".join(said + notices.before_finals(session))
        return FinalsEstimate(**vars(guess), summary=summary, name=run.name)


@router.post("/finals", status_code=202)
def start_finals(plan: FinalsPlan, site: TheSite, admin: Admin) -> FinalsEstimate:
    """Check the waiting submissions, and then play the finals instead of ladder matches."""
    guess = estimate_finals(plan, site)
    with site.changing() as session:
        site_planner.start_finals(session, FinalsRequest(**plan.model_dump()))
        how = "Resumed" if runs.run_called(session, guess.name) else "Started"
        detail = f"{guess.name}: {guess.bots} bots, {guess.games_each:,} games each"
        actions.record(session, admin, f"{how} the finals", detail)
    return guess


@router.delete("/finals", status_code=204)
def stop_finals(site: TheSite, admin: Admin) -> None:
    """Stop the finals and go back to ladder matches. The finals can be resumed."""
    with site.changing() as session:
        if site_planner.finals_request(session):
            actions.record(session, admin, "Stopped the finals")
        site_planner.stop_finals(session)


@router.patch("/finals/runs/{run_id}")
def change_run(run_id: PathId, asked: Trial, site: TheSite, admin: Admin) -> FinalsState:
    """Count a run as a trial, which gives no grades, or as real finals."""
    with site.changing() as session:
        runs.set_trial(session, admin, runs.get_run(session, run_id), asked.trial)
        return get_finals(session, run_id)


@router.put("/publication")
def publish(asked: Published, site: TheSite, admin: Admin) -> FinalsState:
    """Fix one run as the result, and close submissions for everyone."""
    with site.changing() as session:
        site_planner.require_no_finals(session)
        runs.publish(session, admin, runs.get_run(session, asked.run_id))
        return get_finals(session)


@router.delete("/publication", status_code=204)
def unpublish(site: TheSite, admin: Admin) -> None:
    """Take the publication back. The run is kept."""
    with site.changing() as session:
        runs.unpublish(session, admin)
