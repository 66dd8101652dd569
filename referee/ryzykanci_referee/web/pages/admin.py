"""The organiser's pages."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from ryzykanci_referee.ladder.db.models import Purpose
from ryzykanci_referee.ladder.maintenance import account_deletion, editing_settings
from ryzykanci_referee.ladder.moments import zone_names
from ryzykanci_referee.ladder.people import accounts, deadlines, lineup, owners, teams, tokens
from ryzykanci_referee.ladder.people.class_lists import links, reader
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH
from ryzykanci_referee.ladder.play.site_planner import finals_error, finals_request
from ryzykanci_referee.ladder.results import grades, runs, shared_code, standings
from ryzykanci_referee.ladder.views import notices
from ryzykanci_referee.ladder.views.accounts import asking_for_deletion, list_accounts
from ryzykanci_referee.ladder.views.actions import list_actions
from ryzykanci_referee.ladder.views.finals import list_runs
from ryzykanci_referee.ladder.views.package_requests import list_requests
from ryzykanci_referee.ladder.views.paging import Paging
from ryzykanci_referee.ladder.views.queues import list_submissions
from ryzykanci_referee.web.pages.sign_in import SCHOOL_DONE
from ryzykanci_referee.web.parameters import PathId, QueryId, Text
from ryzykanci_referee.web.rendering import page
from ryzykanci_referee.web.site import Admin, Site, TheSite

router = APIRouter(prefix="/admin", include_in_schema=False)
_SET_UP_STEPS = 4


@router.get("")
def admin_page(request: Request, site: TheSite, user: Admin) -> Response:
    contest, overload = site.contest(None), site.overload()
    with site.ladder.reading() as session:
        return page(
            request,
            "admin/overview.html",
            contest=contest,
            state=site.service.state,
            overload=overload,
            settings_error=site.ladder.settings_file.error,
            jobs=site.service.match_jobs,
            finals_error=finals_error(session),
            open_to=deadlines.still_open_to(session, site.ladder.settings),
            after_rulings=notices.after_rulings(session),
            requests=list_requests(session),
            asking=asking_for_deletion(session),
            without_members=teams.without_members(session),
            source=runs.source_of(session, runs.graded_run(session)),
            submissions=list_submissions(session, user, Paging(limit=8), everyone=True).items,
            actions=list_actions(session, Paging(limit=6)).items,
        )


@router.get("/setup")
def set_up_page(
    request: Request,
    site: TheSite,
    _: Admin,
    step: Annotated[int, Query(ge=1, le=_SET_UP_STEPS)] = 1,
) -> Response:
    return page(request, "admin/setup.html", step=step, **_settings_form(request, site))


@router.get("/settings")
def settings_page(request: Request, site: TheSite, _: Admin) -> Response:
    return page(request, "admin/settings.html", **_settings_form(request, site))


def _settings_form(request: Request, site: Site) -> dict[str, object]:
    return {
        "values": editing_settings.shown_values(site.ladder.settings),
        "settings_error": site.ladder.settings_file.error,
        "zones": zone_names(),
        "redirect_url": site.link(request, SCHOOL_DONE),
    }


@router.get("/people")
def people_page(
    request: Request, site: TheSite, _: Admin, search: Text = "", cursor: QueryId = None
) -> Response:
    return page(
        request,
        "admin/people.html",
        accounts=site.read(list_accounts, Paging(cursor), search, by_name=True),
        search=search,
        not_joined=len(site.read(links.not_joined)),
        invitations=site.read(tokens.held, Purpose.INVITATION, None)[: Paging.limit],
    )


@router.get("/import")
def import_page(request: Request, _: Admin) -> Response:
    return page(request, "admin/import.html", meanings=reader.MEANINGS, encodings=reader.ENCODINGS)


@router.get("/accounts/{account_id}")
def admin_account_page(request: Request, site: TheSite, _: Admin, account_id: PathId) -> Response:
    with site.ladder.reading() as session:
        account = accounts.get_account(session, account_id)
        return page(
            request,
            "admin/account.html",
            account=account,
            erased=[bot for o in account_deletion.erased_with(session, account) for bot in o.bots],
            teams=[owner.name for owner in owners.all_owners(session) if owner.team],
            zones=zone_names(),
        )


@router.get("/owners/{owner_id}")
def team_page(request: Request, site: TheSite, _: Admin, owner_id: PathId) -> Response:
    with site.ladder.reading() as session:
        owner = owners.get_owner(session, owner_id)
        return page(request, "admin/team.html", owner=owner, zones=zone_names())


@router.get("/bots")
def bots_page(request: Request, site: TheSite, _: Admin) -> Response:
    with site.ladder.reading() as session:
        ranks = {row.version.bot_id: row.rank for row in standings.ladder_rows(session)}
        entered = [
            bot for o in teams.owners_by_key(session).values() if not o.deleted for bot in o.bots
        ]
        entered.sort(key=lambda bot: bot.label.casefold())
        bots = [(bot, lineup.bot_state(bot), lineup.describe_bot(bot)) for bot in entered]
        hints = shared_code.hints(session)
        return page(request, "admin/bots.html", bots=bots, ranks=ranks, hints=hints)


@router.get("/finals")
def admin_finals_page(request: Request, site: TheSite, _: Admin) -> Response:
    with site.ladder.reading() as session:
        every_run, settings = runs.all_runs(session), site.ladder.settings
        return page(
            request,
            "admin/finals.html",
            runs=list_runs(session),
            changed={run.id: notices.changed_bots(session, run) for run in every_run},
            resuming={run.id: notices.before_resuming(session, settings, run) for run in every_run},
            default_source=default.name if (default := runs.default_run(session)) else "the ladder",
            notices=notices.before_finals(session),
            playing=finals_request(session) is not None,
            state=site.service.state,
            finals_error=finals_error(session),
            open_to=deadlines.still_open_to(session, site.ladder.settings),
            without_members=teams.without_members(session),
            games_each=GAMES_EACH,
        )


@router.get("/grades")
def grades_page(request: Request, site: TheSite, _: Admin, run: QueryId = None) -> Response:
    with site.ladder.reading() as session:
        finals = runs.chosen_run(session, run)
        return page(
            request,
            "admin/grades.html",
            rows=grades.person_rows(session, finals),
            source=runs.source_of(session, finals),
            notices=notices.waiting_for_packages(session),
            run_id=finals and finals.id,
            runs=[each for each in list_runs(session) if each.rounds],
        )


@router.get("/record")
def record_page(request: Request, site: TheSite, _: Admin, cursor: QueryId = None) -> Response:
    return page(request, "admin/record.html", actions=site.read(list_actions, Paging(cursor)))
