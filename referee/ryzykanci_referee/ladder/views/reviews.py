"""Reviews of stored games. Whoever may see a game may see its review."""

import zlib
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci.decoding import decode_replay
from ryzykanci_referee.ladder.db import models
from ryzykanci_referee.ladder.errors import NotFound
from ryzykanci_referee.ladder.play.reviews import queue
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.ladder.views import games
from ryzykanci_referee.review.model import GameReview
from ryzykanci_referee.review.wording import worded


class ReviewStatus(BaseModel):
    game_id: int
    asked_at: datetime
    status: Literal["queued", "running", "done", "failed"]
    place_in_queue: int | None = Field(description="Counted from 1. Null unless it is queued.")
    paused: bool = Field(description="It is queued, and the server starts no reviews just now.")


class Mistake(BaseModel):
    event: int = Field(description="The index of the move in the replay's events.")
    seat: int
    played: str
    better: str
    cost: float = Field(description="As `ryzykanci review` gives it.")


class Chances(BaseModel):
    event: int = Field(description="They hold just after the event with this index.")
    wins: list[float] = Field(description="Each seat's chance to win.")


class Chart(BaseModel):
    seat: int = Field(description="The chart uses only what this seat could know.")
    chances: list[Chances]


class Review(ReviewStatus):
    mistakes: list[Mistake] | None = Field(None, description="Costliest first. Null until done.")
    charts: list[Chart] | None = Field(None, description="Null until done.")


def review_status(session: Session, game_id: int, service: LadderService) -> ReviewStatus | None:
    """None if nobody has asked for it."""
    if (row := queue.review_of(session, game_id)) is None:
        return None
    queued = row.waiting and service.reviewer.game_id != game_id
    return ReviewStatus(
        game_id=game_id,
        asked_at=row.asked_at,
        status=("queued" if queued else "running")
        if row.waiting
        else ("failed" if row.failed else "done"),
        place_in_queue=queue.count_waiting(session, up_to=row) if queued else None,
        paused=queued and not service.healthy,
    )


def get_review(session: Session, game_id: int, service: LadderService) -> Review:
    visible = games.visible_replay(session, game_id, None)
    if (status := review_status(session, game_id, service)) is None:
        raise NotFound("Nobody has asked for a review of this game.")
    if (review := finished_review(session, game_id)) is None:
        return Review(**vars(status))
    mistakes = [
        Mistake.model_validate(vars(w.mistake) | {"played": w.played, "better": w.better})
        for w in worded(review, decode_replay(visible.replay()))
    ]
    charts = [
        Chart(seat=chart.viewer, chances=[Chances(**vars(at)) for at in chart.chances])
        for chart in review.charts
    ]
    return Review(**vars(status), mistakes=mistakes, charts=charts)


def finished_review(session: Session, game_id: int) -> GameReview | None:
    packed = session.scalar(select(models.Review.result).filter_by(game_id=game_id))
    return GameReview.from_json(zlib.decompress(packed)) if packed else None
