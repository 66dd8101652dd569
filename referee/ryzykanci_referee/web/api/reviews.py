"""`expert`'s reviews of stored games."""

from fastapi import APIRouter, Response

from ryzykanci_referee.ladder.play.reviews.queue import queue_review
from ryzykanci_referee.ladder.views import reviews
from ryzykanci_referee.web.parameters import PathId
from ryzykanci_referee.web.rate_limits import REVIEW_RATE
from ryzykanci_referee.web.site import SignedIn, TheSite

router = APIRouter(tags=["games"])
_EXISTS = {"model": reviews.Review, "description": "It was asked for before. Nothing changed."}


@router.post("/games/{game_id}/review", status_code=201, responses={200: _EXISTS})
def ask_for_review(
    game_id: PathId, site: TheSite, user: SignedIn, response: Response
) -> reviews.Review:
    """Queue the review of a game. A game is reviewed only once, unless its review has failed."""
    site.ladder.check_room()
    with site.ladder.writing() as session:
        if queue_review(session, user, game_id):
            site.throttle.hit(REVIEW_RATE, "reviews", user.id)  # A refusal rolls back.
        else:
            response.status_code = 200
    return site.read(reviews.get_review, game_id, site.service)


@router.get("/games/{game_id}/review")
def get_review(game_id: PathId, site: TheSite) -> reviews.Review:
    """A game's review, or how far it has got. 404 if nobody has asked for it."""
    return site.read(reviews.get_review, game_id, site.service)
