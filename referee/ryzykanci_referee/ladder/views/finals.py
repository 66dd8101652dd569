"""The contest's phase, and the runs of the finals."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Finals
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.play.site_planner import finals_request
from ryzykanci_referee.ladder.results import runs
from ryzykanci_referee.ladder.settings import Settings

Phase = Literal["open", "closed", "finals running", "finals stopped", "results published"]


class Run(BaseModel):
    id: int
    name: str
    trial: bool
    state: Literal["running", "stopped", "finished", "published"]
    rounds: int = Field(description="Rounds that are complete and rated.")
    games_each: int | None = Field(description="What was asked for, if that is known.")
    hours: float | None
    started_at: datetime
    gives_grades: bool


class FinalsState(BaseModel):
    state: Literal["none", "playing", "ended"] = Field(
        description="A run that was stopped has ended too. `run` tells them apart."
    )
    rounds: int = Field(description="Rounds that are complete and rated.")
    started_at: datetime | None
    run: Run | None


def phase_of(session: Session, settings: Settings) -> Phase:
    """A trial does not change it."""
    if deadlines.publication(session):
        return "results published"
    if request := finals_request(session):
        run = session.get(Finals, request.finals_id) if request.finals_id else None
        if not (run or runs.run_called(session, request.name) or request).trial:
            return "finals running"
    if (latest := runs.latest_run(session)) and not latest.finished_at:
        return "finals stopped"
    return "closed" if deadlines.why_closed(session, settings, None, now()) else "open"


def list_runs(session: Session) -> list[Run]:
    """Newest first."""
    request = finals_request(session)
    published, graded = runs.published_run(session), runs.graded_run(session)

    def shown(run: Finals) -> Run:
        state = "finished" if run.finished_at else "stopped"
        state = "running" if request and request.finals_id == run.id else state
        state = "published" if run is published else state
        return Run.model_validate(vars(run) | {"state": state, "gives_grades": run is graded})

    return [shown(run) for run in runs.all_runs(session)]


def shown_run(session: Session, run_id: int | None) -> Finals | None:
    """By default the published run, or else the running one, or else the one that gives grades."""
    if run_id:
        return runs.get_run(session, run_id)
    request = finals_request(session)
    running = session.get(Finals, request.finals_id) if request and request.finals_id else None
    return (
        runs.published_run(session)
        or running
        or runs.default_run(session)
        or runs.latest_run(session)
        or next(iter(runs.all_runs(session)), None)
    )


def get_finals(session: Session, run_id: int | None = None) -> FinalsState:
    finals = shown_run(session, run_id)
    run = next((run for run in list_runs(session) if finals and run.id == finals.id), None)
    playing = run.state == "running" if run and run_id else finals_request(session)
    return FinalsState(
        state="playing" if playing else "ended" if run else "none",
        rounds=run.rounds if run else 0,
        started_at=run.started_at if run else None,
        run=run,
    )
