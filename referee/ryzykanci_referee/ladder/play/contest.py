"""Holding the finals, from the last submissions to the last round."""

from collections.abc import Callable

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.db.models import Finals, Owner
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people.owners import why_closed
from ryzykanci_referee.ladder.play.finals import Budget, Estimate, FinalsPlanner, draw_up, estimate
from ryzykanci_referee.ladder.play.pairing import Planner
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.results.standings import active_versions, latest_finals
from ryzykanci_referee.ladder.settings import Settings, now


def plan_finals(
    session: Session, settings: Settings, budget: Budget, new: bool
) -> tuple[Finals, Estimate]:
    """Those to resume, or new ones that are not yet stored."""
    finals = (None if new else latest_finals(session)) or draw_up(session, settings, budget)
    return finals, estimate(finals, settings, budget)


def still_open_to(session: Session, settings: Settings) -> str:
    if not why_closed(session, settings, None, now()):
        return "everyone"
    extended = session.scalars(select(Owner).where(Owner.extension >= now()))
    return ", ".join(owner.name for owner in extended)


def hold_finals(
    ladder: Ladder,
    budget: Budget,
    jobs: int,
    new: bool,
    tell: Callable[[str], None],
    should_stop: Callable[[], bool],
) -> None:
    """Whatever was received in time is checked first, however long the queue is."""
    Runner(ladder, _QueueAlone(), jobs, tell, should_stop, patient=False).run()
    if should_stop():
        return
    with ladder.writing() as session:
        finals, guess = plan_finals(session, ladder.settings, budget, new)
        session.add(finals)
        changed = {e.version_id for e in finals.entries} != {v.id for v in active_versions(session)}
    if changed:
        tell("Bots have changed since these finals began. They go on with the versions of then.")
    tell(f"Finals: {guess}")
    Runner(ladder, FinalsPlanner(finals.id, budget), jobs, tell, should_stop, patient=False).run()


class _QueueAlone(Planner):
    def is_done(self, session: Session) -> bool:
        return not submissions.waiting(session)
