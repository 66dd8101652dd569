"""One's own bots, submissions, practice and account."""

from fastapi import APIRouter, Request, Response

from ryzykanci_referee.web.api import accounts, bots, contest, games, practice, submissions
from ryzykanci_referee.web.api.common import Paging, PathId, QueryId
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import SignedIn, TheSite

router = APIRouter(include_in_schema=False)


@router.get("/my")
def my_page(request: Request, site: TheSite, user: SignedIn, cursor: QueryId = None) -> Response:
    return page(
        request,
        "site/my.html",
        contest=contest.get_contest(site, user),
        bots=bots.list_bots(site, user, Paging(), user.owner_id).items,
        submissions=submissions.list_submissions(site, user, Paging(cursor, 8)),
        practice=practice.list_practice(site, user, Paging(limit=5)).items,
        rivals=[row for row in contest.ladder_standings(site) if not row.benched],
        max_deals=practice.MAX_DEALS,
        url=site.link(request),
    )


@router.get("/submissions/{submission_id}")
def submission_page(
    request: Request, site: TheSite, user: SignedIn, submission_id: PathId
) -> Response:
    submission = submissions.get_submission(submission_id, site, user)
    return page(request, "site/submission.html", submission=submission)


@router.get("/practice/{practice_id}")
def practice_page(request: Request, site: TheSite, user: SignedIn, practice_id: PathId) -> Response:
    match = practice.get_practice(practice_id, site, user)
    played = (
        games.list_games(site, Paging(), match_id=match.match_id).items if match.match_id else []
    )
    return page(request, "site/practice.html", match=match, games=played)


@router.get("/versions/{version_id}/logs")
def logs_page(request: Request, site: TheSite, user: SignedIn, version_id: PathId) -> Response:
    logs = bots.list_logs(version_id, site, user, Paging()).items
    with site.ladder.reading() as session:
        return page(
            request, "site/logs.html", logs=logs, version=bots.find_version(session, version_id)
        )


@router.get("/account")
def account_page(request: Request, site: TheSite, user: SignedIn) -> Response:
    with site.ladder.reading() as session:
        owner = user.account(session).owner
        team = [member.nickname for member in owner.accounts] if owner.team else []
    tokens = accounts.list_tokens(site, user, Paging()).items
    return page(request, "site/account.html", team=team, tokens=tokens, url=site.link(request))
