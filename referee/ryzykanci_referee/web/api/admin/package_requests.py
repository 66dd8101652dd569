"""For admins: the packages that submissions wait for."""

from pydantic import Field

from ryzykanci_referee.ladder.bots import package_requests
from ryzykanci_referee.ladder.views.package_requests import PackageRequest, list_requests
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.ladder.views.queues import Submission
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import Paged, PathId, RequestBody, Text
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()


class Declining(RequestBody):
    reason: Text = Field("", description="The owner sees it.")


@router.get("/package-requests")
def list_package_requests(site: TheSite, paging: Paged) -> Page[PackageRequest]:
    """The submissions that wait for packages, or are downloading them. Oldest first."""
    return paging.of(site.read(list_requests))


@router.post("/package-requests/{submission_id}/approval", status_code=202)
def approve_packages(submission_id: PathId, site: TheSite, admin: Admin) -> PackageRequest:
    """Download the packages, and then check the submission."""
    with site.ladder.writing() as session:
        return PackageRequest.of(package_requests.approve(session, admin, submission_id))


@router.post("/package-requests/{submission_id}/refusal")
def decline_packages(
    submission_id: PathId, asked: Declining, site: TheSite, admin: Admin
) -> Submission:
    """Reject the submission."""
    with site.ladder.writing() as session:
        declined = package_requests.decline(session, admin, submission_id, asked.reason)
        return Submission.of(session, declined)
