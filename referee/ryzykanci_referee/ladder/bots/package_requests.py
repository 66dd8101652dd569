"""Submissions that wait for packages: approving, declining, cancelling and releasing them."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.build.dependencies import store
from ryzykanci_referee.bots.build.dependencies.missing import has, stock
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.bots.needs import awaited_by, maven_command
from ryzykanci_referee.ladder.bots.submissions import reject_waiting
from ryzykanci_referee.ladder.db.models import PENDING, Status, Submission
from ryzykanci_referee.ladder.errors import Forbidden, found
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.actions import Actor, record
from ryzykanci_referee.ladder.people.user import User
from ryzykanci_referee.ladder.settings import Settings
from ryzykanci_referee.text import one_line, some_of


def open_requests(session: Session) -> Sequence[Submission]:
    """Oldest first. Those that were approved stay until they have a verdict."""
    approved = Submission.approved & Submission.status.in_(PENDING)
    query = select(Submission).where((Submission.status == Status.WAITING) | approved)
    return session.scalars(query.order_by(Submission.id)).all()


def approve(session: Session, by: Actor, number: int) -> Submission:
    """It goes back into the queue, and its check begins with the download."""
    submission = _waiting(session, number)
    packages = awaited_by(submission)
    if all(package.registry == "maven" for package in packages):
        raise Failed(f"Maven's packages need a command on the server: {maven_command(packages)}")
    submission.status, submission.approved = Status.QUEUED, True
    submission.log = ""
    submission.download = "Approved. The download starts when it is this submission's turn."
    record(session, by, "Approved packages", _names(submission), submission.owner)
    return submission


def decline(session: Session, by: Actor, number: int, reason: str) -> Submission:
    submission = _waiting(session, number)
    names, reason = _names(submission), one_line(reason).rstrip(".")
    record(session, by, "Declined packages", f"{names}. {reason}".strip(), submission.owner)
    reject_waiting(session, submission, f"The organiser declined {names}{reason and ': '}{reason}.")
    return submission


def cancel(session: Session, settings: Settings, user: User, number: int) -> Submission:
    """Like any change of what plays, it is too late after the deadline."""
    if found(session.get(Submission, number), "submission").owner_id != user.owner_id:
        raise Forbidden("Only its owner can cancel a submission.")
    submission = _waiting(session, number)
    if not submission.dry_run:
        deadlines.require_open(session, settings, submission.owner, now())
    reject_waiting(session, submission, "Its owner cancelled it.")
    return submission


def release(ladder: Ladder) -> None:
    """Queue those whose packages have arrived, by another approval or by `ryzykanci prepare`."""
    stamp = store.stamp()
    stale = select(Submission).where(Submission.status == Status.WAITING, Submission.stamp != stamp)
    with ladder.reading() as session:
        if session.scalar(stale.limit(1)) is None:
            return
    own = stock(ladder.sandboxed)
    with ladder.writing() as session:
        for submission in session.scalars(stale):
            submission.stamp = stamp
            if any(p.registry not in own or has(own, p) for p in awaited_by(submission)):
                submission.status = Status.QUEUED


def _waiting(session: Session, number: int) -> Submission:
    submission = found(session.get(Submission, number), "submission")
    if submission.status != Status.WAITING:
        raise Failed(f"Submission {number} is not waiting for packages. It is {submission.status}.")
    return submission


def _names(submission: Submission) -> str:
    return some_of([str(package) for package in awaited_by(submission)])
