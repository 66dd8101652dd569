"""The organiser's pages."""

from fastapi import APIRouter, Request, Response

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.people import accounts, deadlines, tokens
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH
from ryzykanci_referee.ladder.play.site_planner import finals_error
from ryzykanci_referee.ladder.views.accounts import list_accounts
from ryzykanci_referee.ladder.views.contest import get_finals
from ryzykanci_referee.ladder.views.paging import Paging
from ryzykanci_referee.ladder.views.queues import list_submissions
from ryzykanci_referee.web.parameters import PathId, QueryId, Text
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import Admin, TheSite

router = APIRouter(include_in_schema=False)


@router.get("/admin")
def admin_page(
    request: Request, site: TheSite, user: Admin, search: Text = "", cursor: QueryId = None
) -> Response:
    return page(
        request,
        "site/admin.html",
        contest=site.contest(None),
        state=site.service.state,
        overload=site.overload(),
        settings_error=site.ladder.settings_file.error,
        jobs=site.service.match_jobs,
        finals=site.read(get_finals),
        finals_error=site.read(finals_error),
        open_to=site.read(deadlines.still_open_to, site.ladder.settings),
        games_each=GAMES_EACH,
        accounts=site.read(list_accounts, Paging(cursor), search),
        search=search,
        invitations=site.read(tokens.held, Purpose.INVITATION, None)[: Paging.limit],
        submissions=site.read(list_submissions, user, Paging(limit=10), everyone=True).items,
    )


@router.get("/admin/accounts/{account_id}")
def admin_account_page(request: Request, site: TheSite, _: Admin, account_id: PathId) -> Response:
    with site.ladder.reading() as session:
        account = accounts.get_account(session, account_id)
        return page(request, "site/admin_account.html", account=account)
