"""The contest: its terms, its standings, its finals and its kits."""

import shutil
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Response

from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.ladder.views import contest, finals
from ryzykanci_referee.ladder.views.paging import Page
from ryzykanci_referee.web.parameters import Paged, QueryId, file_of
from ryzykanci_referee.web.rendering import download
from ryzykanci_referee.web.site import MaybeUser, TheSite

router = APIRouter(tags=["contest"])


@router.get("/contest")
def get_contest(site: TheSite, user: MaybeUser) -> contest.Contest:
    """The phase, the deadline, the limits and the toolchains."""
    return site.contest(user)


@router.get("/standings")
def list_standings(site: TheSite, paging: Paged) -> Page[contest.Standing]:
    """The leaderboard, best first. It may be a few seconds old."""
    return paging.of(site.ladder_standings())


@router.get("/finals")
def get_finals(site: TheSite, run: QueryId = None) -> finals.FinalsState:
    """A run of the finals. By default the published one, the running one or the graded one."""
    return site.read(finals.get_finals, run)


@router.get("/finals/standings")
def list_finals_standings(
    site: TheSite, paging: Paged, run: QueryId = None
) -> Page[contest.Standing]:
    """The standings of that run, after its last complete round."""
    return paging.of(site.finals_standings(run))


@router.get("/finals/runs")
def list_runs(site: TheSite, paging: Paged) -> Page[finals.Run]:
    """Every run of the finals, newest first."""
    return paging.of(site.read(finals.list_runs))


@router.get("/kits/{language}", **file_of("application/zip"))
def get_kit(language: Language, site: TheSite) -> Response:
    """A starter bot in that language, as a .zip."""
    with site.ladder.naming_full_disks():
        return download(_zipped_kit(language), f"{language}-bot.zip", "application/zip")


@cache
def _zipped_kit(language: Language) -> bytes:
    with scratch_folder() as parent:
        try:
            create_kit(parent / "mybot", language)
        except BadInput as error:  # The folder was our choice, not the visitor's.
            raise HostFault(str(error)) from None
        return Path(shutil.make_archive(f"{parent}/kit", "zip", parent, "mybot")).read_bytes()
