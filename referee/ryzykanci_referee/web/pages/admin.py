"""The organiser's pages."""

from fastapi import APIRouter, Request, Response

from ryzykanci_referee.ladder.people.owners import still_open_to
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH
from ryzykanci_referee.ladder.play.site_planner import finals_error
from ryzykanci_referee.web.api import contest, people, submissions
from ryzykanci_referee.web.api.common import Paging, PathId, QueryId, Text
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import Admin, TheSite

router = APIRouter(include_in_schema=False)


@router.get("/admin")
def admin_page(
    request: Request, site: TheSite, user: Admin, search: Text = "", cursor: QueryId = None
) -> Response:
    with site.ladder.reading() as session:
        trouble, open_to = finals_error(session), still_open_to(session, site.ladder.settings)
    return page(
        request,
        "site/admin.html",
        contest=contest.get_contest(site, None),
        state=site.service.state,
        jobs=site.service.match_jobs,
        finals=contest.get_finals(site),
        trouble=trouble,
        open_to=open_to,
        games_each=GAMES_EACH,
        accounts=people.list_accounts(site, Paging(cursor), search),
        search=search,
        invitations=people.list_invitations(site, Paging()).items,
        submissions=submissions.list_submissions(site, user, Paging(limit=10), everyone=True).items,
    )


@router.get("/admin/accounts/{account_id}")
def admin_account_page(request: Request, site: TheSite, _: Admin, account_id: PathId) -> Response:
    with site.ladder.reading() as session:
        account = people.find_account(session, account_id)
        return page(request, "site/admin_account.html", account=account)
