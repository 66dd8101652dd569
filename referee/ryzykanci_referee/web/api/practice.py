"""Unrated matches against chosen bots."""

from fastapi import APIRouter
from pydantic import Field

from ryzykanci.rules.choices import MAX_SEATS
from ryzykanci_referee.ladder.play.practice import MAX_QUEUED_DEALS, queue_practice
from ryzykanci_referee.ladder.views import queues
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.parameters import Id, Paged, PathId, RequestBody
from ryzykanci_referee.web.rate_limits import PRACTICE_RATE
from ryzykanci_referee.web.site import SignedIn, TheSite

router = APIRouter(tags=["practice"])


class Challenge(RequestBody):
    version_id: Id = Field(description="Any version of yours.")
    against: list[Id] = Field([], max_length=MAX_SEATS - 1, description="Ids of bots that play.")
    against_versions: list[Id] = Field(
        [], max_length=MAX_SEATS - 1, description="Ids of more versions of yours."
    )
    yardsticks: bool | None = Field(
        None,
        description="Whether yardsticks fill the table, up to the ladder's `seats`. "
        "By default they do only if you choose no opponent.",
    )
    deals: int = Field(2, ge=1, le=MAX_QUEUED_DEALS, description="Each is played in every seat.")


@router.post("/practice", status_code=201)
def ask_for_practice(asked: Challenge, site: TheSite, user: SignedIn) -> queues.Practice:
    """Queue an unrated match. This also works after the deadline."""
    site.ladder.check_room()
    with site.ladder.writing() as session:
        settings, own = site.ladder.settings, [asked.version_id, *asked.against_versions]
        row = queue_practice(
            session, settings, user, own, asked.against, asked.deals, asked.yardsticks
        )
        site.throttle.hit(PRACTICE_RATE, "practice matches", user.owner_id)  # A refusal rolls back.
        return queues.Practice.of(session, row, running=())


@router.get("/practice")
def list_practice(site: TheSite, user: SignedIn, paging: Paged) -> Page[queues.Practice]:
    """Your practice matches, newest first."""
    return site.read(queues.list_practice, user, paging, site.service.planner.practising)


@router.get("/practice/{practice_id}")
def get_practice(practice_id: PathId, site: TheSite, user: SignedIn) -> queues.Practice:
    """One of your practice matches."""
    return site.read(queues.own_practice, practice_id, user, site.service.planner.practising)
