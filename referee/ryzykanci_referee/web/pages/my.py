"""The user's own bots, submissions, practice and account."""

from fastapi import APIRouter, Request, Response

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.maintenance.account_deletion import needs_an_admin
from ryzykanci_referee.ladder.people import tokens
from ryzykanci_referee.ladder.play.practice import MAX_QUEUED_DEALS
from ryzykanci_referee.ladder.views import bots, games, queues
from ryzykanci_referee.ladder.views.lineup import get_lineup
from ryzykanci_referee.ladder.views.paging import Paging
from ryzykanci_referee.web.parameters import PathId, QueryId
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import SignedIn, TheSite

router = APIRouter(include_in_schema=False)


@router.get("/my")
def my_page(request: Request, site: TheSite, user: SignedIn, cursor: QueryId = None) -> Response:
    running = site.service.planner.practising
    return page(
        request,
        "site/my.html",
        contest=site.contest(user),
        bots=site.read(bots.list_bots, user, Paging(), user.owner_id).items,
        lineup=site.read(get_lineup, site.ladder.settings, user.owner_id),
        submissions=site.read(queues.list_submissions, user, Paging(cursor, 8)),
        practice=site.read(queues.list_practice, user, Paging(limit=5), running).items,
        rivals=[row for row in site.ladder_standings() if not row.benched],
        max_deals=MAX_QUEUED_DEALS,
        url=site.link(request),
    )


@router.get("/submissions/{submission_id}")
def submission_page(
    request: Request, site: TheSite, user: SignedIn, submission_id: PathId
) -> Response:
    with site.ladder.reading() as session:
        submission = queues.own_submission(session, submission_id, user)
        lineup = get_lineup(session, site.ladder.settings, submission.owner_id)
    return page(request, "site/submission.html", submission=submission, lineup=lineup)


@router.get("/practice/{practice_id}")
def practice_page(request: Request, site: TheSite, user: SignedIn, practice_id: PathId) -> Response:
    match = site.read(queues.own_practice, practice_id, user, site.service.planner.practising)
    played, logs = [], {}
    if match.match_id:
        with site.ladder.reading() as session:
            played = games.list_games(session, Paging(), match_id=match.match_id).items
            for player in match.results:
                if player.owner_id == match.results[0].owner_id:
                    version = bots.own_version(session, player.version_id, user)
                    kept = bots.list_logs(session, version, Paging(), match.match_id)
                    logs[f"{player.name} v{player.version}"] = kept.items
    return page(request, "site/practice.html", match=match, games=played, logs=logs)


@router.get("/versions/{version_id}/logs")
def logs_page(
    request: Request, site: TheSite, user: SignedIn, version_id: PathId, cursor: QueryId = None
) -> Response:
    with site.ladder.reading() as session:
        version = bots.own_version(session, version_id, user)
        logs = bots.list_logs(session, version, Paging(cursor, 25))
        return page(request, "site/logs.html", logs=logs, version=version)


@router.get("/account")
def account_page(request: Request, site: TheSite, user: SignedIn) -> Response:
    with site.ladder.reading() as session:
        account = user.account(session)
        owner = account.owner
        team = [member.nickname for member in owner.accounts] if owner.team else []
        needs_admin = needs_an_admin(session, site.ladder.settings, account)
    held = site.read(tokens.held, Purpose.API, user.id)
    return page(
        request,
        "site/account.html",
        team=team,
        tokens=held,
        has_password=account.password is not None,
        needs_admin=needs_admin,
        deletion_asked_at=account.deletion_asked_at,
        url=site.link(request),
    )
