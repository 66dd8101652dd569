"""The runs of the finals: which one gives the grades, and publishing it."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import (
    PENDING,
    Account,
    Finals,
    Status,
    StoredMatch,
    Submission,
)
from ryzykanci_referee.ladder.errors import found
from ryzykanci_referee.ladder.ladder import fact
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.actions import Actor, record
from ryzykanci_referee.ladder.people.deadlines import Publication, publication, set_publication
from ryzykanci_referee.ladder.people.owners import name_key
from ryzykanci_referee.text import counted, suggestion


def all_runs(session: Session) -> Sequence[Finals]:
    """Newest first."""
    return session.scalars(select(Finals).order_by(Finals.id.desc())).all()


def get_run(session: Session, run_id: int) -> Finals:
    return found(session.get(Finals, run_id), "run of the finals")


def run_called(session: Session, name: str) -> Finals | None:
    return next((run for run in all_runs(session) if name_key(run.name) == name_key(name)), None)


def find_run(session: Session, name: str) -> Finals:
    if run := run_called(session, name):
        return run
    near = suggestion(name, (run.name for run in all_runs(session)))
    raise BadInput(f"No run of the finals is called {name}.{near}")


def latest_run(session: Session) -> Finals | None:
    """Trials do not count."""
    return next((run for run in all_runs(session) if not run.trial), None)


def published_run(session: Session) -> Finals | None:
    published = publication(session)
    return session.get_one(Finals, published.finals_id) if published else None


def graded_run(session: Session) -> Finals | None:
    return published_run(session) or default_run(session)


def default_run(session: Session) -> Finals | None:
    """Until one is published: the latest finished run, or else the latest with a whole round."""
    rated = [run for run in all_runs(session) if run.rounds and not run.trial]
    finished = [run for run in rated if run.finished_at]
    return next(iter(finished or rated), None)


def chosen_run(session: Session, run_id: int | None) -> Finals | None:
    """For grades. None means the ladder."""
    return with_results(get_run(session, run_id)) if run_id else graded_run(session)


def source_of(session: Session, run: Finals | None) -> str:
    """Where a file's figures come from."""
    if run is None:
        return "The ladder's ratings, not finals"
    state = "finished" if run.finished_at else "unfinished"
    state = "published" if run is published_run(session) else state
    return f"{run.name} ({'trial, ' * run.trial}{state}, {counted(run.rounds, 'round')})"


def with_results(run: Finals) -> Finals:
    if not run.rounds:
        raise Failed(f"{run.name} has no whole round, and so no results. Resume it first.")
    return run


def finish(run: Finals) -> None:
    if run.rounds:
        run.finished_at = now()


def set_trial(session: Session, by: Actor, run: Finals, trial: bool) -> None:
    if run is published_run(session):
        raise Failed(f"{run.name} is published. Take the publication back first.")
    run.trial = trial
    record(session, by, f"Counted a run as {'a trial' if trial else 'real finals'}", run.name)


def publish(session: Session, by: Actor, run: Finals) -> None:
    if other := published_run(session):
        raise Failed(f"{other.name} is published already. Take that back first.")
    if with_results(run).trial:
        raise Failed(f"{run.name} is a trial. Count it as real finals first, on the site.")
    waiting = select(Submission.id).where(Submission.status.in_(PENDING), ~Submission.dry_run)
    if session.scalar(waiting.limit(1)):
        raise Failed("A submission is waiting to be checked. Publish when it has its verdict.")
    if session.scalar(select(Submission.id).filter_by(status=Status.WAITING, dry_run=False)):
        raise Failed("A submission is waiting for packages. Approve or decline it first.")
    run.rating = run.rating or fact(session, "rating")
    last_match, last_account = (
        session.scalar(select(func.max(column))) or 0 for column in (StoredMatch.id, Account.id)
    )
    set_publication(session, Publication(run.id, last_match, last_account))
    record(session, by, "Published the results", source_of(session, run))


def unpublish(session: Session, by: Actor) -> Finals:
    if (run := published_run(session)) is None:
        raise Failed("No results are published.")
    set_publication(session, None)
    record(session, by, "Took the publication back", run.name)
    return run
