"""For admins: the grades, and the contest's other data as files."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Literal

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.ladder.db.models import Finals
from ryzykanci_referee.ladder.maintenance.backup import back_up
from ryzykanci_referee.ladder.people import actions
from ryzykanci_referee.ladder.results import export, grades, runs, spreadsheets
from ryzykanci_referee.ladder.views import Session
from ryzykanci_referee.ladder.views.paging import MAX_ID
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import file_of
from ryzykanci_referee.web.rendering import attachment, download
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()
RunId = Annotated[
    int | None,
    Query(ge=1, le=MAX_ID, description="A run of the finals. The default is `gives_grades`."),
]


@router.get("/grades", **file_of("text/csv"))
def get_grades(site: TheSite, run: RunId = None) -> Response:
    """The grades with a row for each owner: the owners.csv of `ryzykanci ladder export`."""
    with site.ladder.reading() as session:
        return _csv(grades.owner_rows(session, runs.chosen_run(session, run)), "owners")


@router.get("/grades/people.csv", **file_of("text/csv"))
def get_people_csv(site: TheSite, run: RunId = None) -> Response:
    """The grades with a row for each person."""
    with site.ladder.reading() as session:
        finals = runs.chosen_run(session, run)
        return _csv(grades.person_rows(session, finals), _stem("people", finals))


@router.get("/grades/people.xlsx", **file_of(spreadsheets.XLSX))
def get_people_workbook(site: TheSite, run: RunId = None) -> Response:
    """The grades with a row for each person, as a workbook."""
    with site.ladder.reading() as session:
        finals = runs.chosen_run(session, run)
        book = spreadsheets.workbook(grades.person_rows(session, finals))
        return download(book, f"{_stem('people', finals)}.xlsx", spreadsheets.XLSX)


@router.get("/downloads/{part}.zip", **file_of("application/zip"))
def get_download(
    part: Literal["sources", "standings", "games", "backup"],
    site: TheSite,
    admin: Admin,
    run: RunId = None,
) -> Response:
    """A part of `ryzykanci ladder export`, or the file that `ryzykanci ladder backup` writes."""
    ladder = site.ladder
    ladder.check_room()
    with ladder.naming_full_disks(), scratch_folder(ladder.folder) as scratch:
        packed = scratch / f"{part}.zip"
        if part == "backup":
            back_up(ladder, packed)
        else:
            (folder := scratch / part).mkdir()
            with ladder.reading() as session:
                _write(session, part, folder, runs.chosen_run(session, run))
            shutil.make_archive(str(folder), "zip", folder)
        size, file = packed.stat().st_size, packed.open("rb")  # It outlives its folder.
    with ladder.writing() as session:
        actions.record(session, admin, f"Downloaded the {part}")
    headers = attachment(f"{part}.zip") | {"Content-Length": str(size)}
    return StreamingResponse(_chunks(file), headers=headers, media_type="application/zip")


def _write(session: Session, part: str, folder: Path, run: Finals | None) -> None:
    if part == "standings":
        export.write_standings(session, folder, run)
    else:
        (export.write_sources if part == "sources" else export.write_games)(session, folder)


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while chunk := file.read(2**20):
            yield chunk


def _stem(name: str, run: Finals | None) -> str:
    return f"{name}-run-{run.id}" if run else f"{name}-ladder"


def _csv(rows: spreadsheets.Rows, stem: str) -> Response:
    return download(spreadsheets.csv_text(rows).encode("utf-8-sig"), f"{stem}.csv", "text/csv")
