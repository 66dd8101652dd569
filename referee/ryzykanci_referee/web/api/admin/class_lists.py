"""For admins: importing class lists, and sign-in links."""

from typing import Annotated, Literal

from fastapi import Request
from pydantic import Base64Bytes, BaseModel, Field
from starlette.concurrency import run_in_threadpool

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people import actions
from ryzykanci_referee.ladder.people.class_lists import links, reader
from ryzykanci_referee.ladder.people.class_lists.enrolment import Answers, Import, enrol_class
from ryzykanci_referee.ladder.results.spreadsheets import csv_text
from ryzykanci_referee.text import counted
from ryzykanci_referee.web.api.admin import admin_router
from ryzykanci_referee.web.parameters import Confirmable, Id, Text, raw_body
from ryzykanci_referee.web.site import Admin, TheSite

router = admin_router()


class Links(BaseModel):
    summary: str
    people: list[links.Enrolled]
    csv: str = Field(description="The same people, as CSV text.")


class Enrolment(Links):
    notes: list[str] = Field(description="How the file was read, and whom the import changed.")


class ListToImport(Confirmable):
    file: Annotated[Base64Bytes, Field(description="A CSV or .xlsx file, in Base64.")]
    encoding: Text = ""
    sheet: Text = ""
    columns: dict[int, Text] = Field({}, description="Meanings, by column from 0. Empty ignores.")
    decisions: dict[int, Id | Literal["new", "skip"]] = Field(
        {}, description="By line: the id of the person's account, new or skip."
    )
    take_out: list[Id] = Field([], description="The accounts of missing people to take out.")


class Preview(BaseModel):
    encoding: str
    sheet: str
    sheets: list[str]
    columns: list[reader.Column]
    notes: list[str]
    problem: str = Field(description="Why no people can be read from these columns, if so.")
    result: Import | None


@router.post("/class-list/import")
def preview_class_list(asked: ListToImport, site: TheSite, admin: Admin) -> Preview:
    """Show what a class list would change. Send it again with `confirmed` to apply that."""
    table = reader.open_list(asked.file, asked.encoding, asked.sheet, asked.columns)
    read = {key: getattr(table, key) for key in ("encoding", "sheet", "sheets", "columns")}
    try:
        people = reader.people_in(table)
    except BadInput as error:
        if asked.confirmed:
            raise
        return Preview(**read, notes=table.notes, problem=str(error), result=None)
    with site.changing() as session:
        answers = Answers(asked.decisions, asked.take_out)
        result = enrol_class(session, admin, people, answers, asked.confirmed)
    return Preview(**read, notes=table.notes + people.skipped, problem="", result=result)


@router.post("/class-list", openapi_extra=raw_body("text/csv"))
async def import_class_list(site: TheSite, admin: Admin, request: Request) -> Enrolment:
    """Import a class list at once, and get its one-time sign-in links. A conflict is refused."""

    def enrol(data: bytes) -> Enrolment:
        people = reader.people_in(table := reader.open_list(data))
        with site.changing() as session:
            done = enrol_class(session, admin, people, Answers(), confirmed=True)
            rows = links.links_of_import(session, done, site.link(request))
        changes = [str(change) for change in done.changes if change.effects]
        notes = table.notes + people.skipped + changes + done.warnings
        return Enrolment(summary=done.summary, people=rows, csv=_csv(rows), notes=notes)

    return await run_in_threadpool(enrol, await request.body())


@router.post("/sign-in-links", status_code=201)
def make_links(site: TheSite, admin: Admin, request: Request) -> Links:
    """Make a one-time sign-in link for each person who has not joined. Earlier links still work."""
    with site.ladder.writing() as session:
        rows = links.with_links(session, links.not_joined(session), site.link(request))
        summary = counted(len(rows), "link")
        actions.record(session, admin, "Made sign-in links", summary)
    return Links(summary=summary, people=rows, csv=_csv(rows))


def _csv(rows: list[links.Enrolled]) -> str:
    return csv_text([vars(row) for row in rows])
