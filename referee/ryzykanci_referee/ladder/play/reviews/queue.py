"""The queue of reviews. It is in the database, so a restart goes on with it."""

import zlib

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ryzykanci_referee.ladder.db.models import Review, StoredGame
from ryzykanci_referee.ladder.errors import LimitReached, found
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people.user import User

MAX_WAITING = 3
"""For each account."""
TRIES = 3


def review_of(session: Session, game_id: int) -> Review | None:
    return session.scalar(select(Review).filter_by(game_id=game_id))


def queue_review(session: Session, user: User, game_id: int) -> bool:
    """False if the game's review is waiting or done already. One that failed is queued again."""
    found(session.get(StoredGame, game_id), "game")
    old = review_of(session, game_id)
    if old and not old.failed:
        return False
    account = user.account(session)
    theirs = select(func.count()).where(Review.waiting, Review.account_id == account.id)
    if session.scalars(theirs).one() >= MAX_WAITING:
        raise LimitReached(f"You have {MAX_WAITING} reviews in the queue, which is the limit.", 30)
    if old:
        session.delete(old)
        session.flush()
    session.add(Review(game_id=game_id, account_id=account.id, asked_at=now()))
    session.flush()
    return True


def first_waiting(session: Session) -> int | None:
    """The id of its game."""
    return session.scalar(select(Review.game_id).where(Review.waiting).order_by(Review.id).limit(1))


def count_waiting(session: Session, up_to: Review | None = None) -> int:
    query = select(func.count()).where(Review.waiting)
    return session.scalars(query.where(Review.id <= up_to.id) if up_to else query).one()


def begin_try(session: Session, game_id: int) -> bytes | None:
    """The game's packed replay, or None if the review has had all its tries.

    A try is counted before it is made, so a review that crashes the server cannot do so for ever.
    """
    review = _get(session, game_id)
    if review.tries >= TRIES:
        end_review(session, game_id, None)
        return None
    review.tries += 1
    return session.scalars(select(StoredGame.replay).filter_by(id=game_id)).one()


def forget_try(session: Session, game_id: int) -> None:
    _get(session, game_id).tries -= 1


def end_review(session: Session, game_id: int, text: bytes | None) -> None:
    """`text` is the review's JSON, or None if it has failed."""
    review = _get(session, game_id)
    review.waiting, review.failed, review.account_id = False, text is None, None
    review.result = text and zlib.compress(text)


def _get(session: Session, game_id: int) -> Review:
    return session.scalars(select(Review).filter_by(game_id=game_id)).one()
