"""`ryzykanci ladder class-list`"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import remark, say
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import read_bytes
from ryzykanci_referee.ladder.errors import found
from ryzykanci_referee.ladder.ladder import Ladder, site_address
from ryzykanci_referee.ladder.people.accounts import account_called
from ryzykanci_referee.ladder.people.actions import SHELL
from ryzykanci_referee.ladder.people.changes import Member
from ryzykanci_referee.ladder.people.class_lists import links, reader
from ryzykanci_referee.ladder.people.class_lists.enrolment import (
    Answers,
    Conflicts,
    Import,
    enrol_class,
)
from ryzykanci_referee.ladder.people.class_lists.matching import Decision
from ryzykanci_referee.ladder.results.spreadsheets import csv_text
from ryzykanci_referee.ladder.views import Session
from ryzykanci_referee.text import counted, folded, suggestion

_ADVICE = (
    "If a column was misunderstood, use --column. Otherwise correct the file, or decide for each "
    "line with --same, --new or --skip."
)


def class_list(
    file: Annotated[
        Path, Argument(metavar="FILE", help="CSV or .xlsx, with headings like name,email,team.")
    ],
    folder: options.LadderFolder = options.LADDER,
    url: options.SiteUrl = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would change.")] = False,
    encoding: Annotated[str, Option(help="A CSV file's encoding, such as cp1252.")] = "",
    sheet: Annotated[str, Option(help="A workbook's sheet.")] = "",
    column: Annotated[
        list[str] | None,
        Option(
            metavar="HEADING=MEANING",
            help=f"A column, by heading or number, is: {', '.join(reader.MEANINGS)} or ignore.",
        ),
    ] = None,
    same: Annotated[
        list[str] | None, Option(metavar="LINE=NICKNAME", help="That line's person has an account.")
    ] = None,
    new: Annotated[
        list[int] | None, Option(metavar="LINE", help="That line is someone new.")
    ] = None,
    skip: Annotated[list[int] | None, Option(metavar="LINE", help="Leave that line out.")] = None,
    take_out: Annotated[
        bool, Option("--take-out-missing", help="Take out everyone who is missing from the list.")
    ] = False,
) -> None:
    """Make accounts and teams for a class, and print their one-time sign-in links as CSV."""
    ladder, data = Ladder(folder), read_bytes(file, reader.SIZE_LIMIT)
    show = say if dry_run else remark
    try:
        table = reader.open_list(data, encoding, sheet)
        if column:
            table = reader.open_list(data, encoding, sheet, dict(_column(c, table) for c in column))
        _show_reading(table, show)
        people = reader.people_in(table)
        with ladder.writing() as session:
            decisions: dict[int, Decision] = dict.fromkeys(new or [], "new")
            decisions |= dict.fromkeys(skip or [], "skip")
            decisions |= dict(_same(session, pair) for pair in same or [])
            answers = Answers(decisions, None if take_out else ())
            done = enrol_class(session, SHELL, people, answers, confirmed=not dry_run)
            address = site_address(session, ladder.settings, url)
            rows = [] if dry_run else links.links_of_import(session, done, address)
        for line in (*people.skipped, *_report(done, take_out)):
            show(line)
        if done.conflicts:
            raise Conflicts(done.conflicts)
    except BadInput as error:
        advice = f"\n{_ADVICE}" if isinstance(error, Conflicts) else ""
        raise BadInput(f"{file}: {error}{advice}") from None
    if dry_run:
        say(f"{done.summary} This was a dry run, so nothing has changed.", "bold")
        return
    sys.stdout.buffer.write(csv_text([vars(row) for row in rows]).encode("utf-8-sig"))
    sys.stdout.flush()
    remark(done.summary)


def _column(pair: str, table: reader.Table) -> tuple[int, str]:
    heading, _, word = pair.rpartition("=")
    meanings = {folded(key): key for key in reader.MEANINGS} | {"ignore": ""}
    if not heading or folded(word) not in meanings:
        known = ", ".join(reader.MEANINGS)
        raise BadInput(f"--column {pair}: write HEADING=MEANING, with one of {known} or ignore.")
    headings = [column.heading for column in table.columns]
    named = [index for index, own in enumerate(headings) if folded(own) == folded(heading)]
    named = named or [index for index in range(len(headings)) if str(index + 1) == heading]
    if len(named) > 1:
        raise BadInput(f"--column {pair}: several columns are called {heading}. Give a number.")
    if not named:
        raise BadInput(f"There is no column {heading}.{suggestion(heading, headings)}")
    return named[0], meanings[folded(word)]


def _same(session: Session, pair: str) -> tuple[int, int]:
    line, _, nickname = pair.partition("=")
    if not (line.isdecimal() and len(line) < 9 and nickname):
        raise BadInput(f'--same {pair}: write LINE=NICKNAME, like --same "3=Guide 4821".')
    return int(line), found(account_called(session, nickname), f"nickname, {nickname}").id


def _show_reading(table: reader.Table, show: Callable[[str], None]) -> None:
    used = (
        f"{column.heading or number} is the {reader.MEANINGS[column.meaning].lower()}"
        for number, column in enumerate(table.columns, 1)
        if column.meaning
    )
    source = reader.ENCODINGS.get(table.encoding, table.encoding) or f"the sheet {table.sheet}"
    show(f"Read as {source}. Columns: {', '.join(used) or 'none is recognised'}.")
    for note in table.notes:
        show(note)


def _report(done: Import, take_out: bool) -> Iterator[str]:
    for change in done.changes:
        who = _described(change.person) if change.kind == "new" else change.person.called
        yield " ".join([f"{change.kind.capitalize()}: {who}.", *change.effects])
    for member in () if take_out else done.missing:
        yield f"Missing: {_described(member)}."
    nicknames = {member.account_id: member.nickname for member in done.known}
    for conflict in done.conflicts:
        line, options = conflict.person.line, conflict.candidates[:3]
        who = conflict.person.name or conflict.person.email or conflict.person.student_id
        same = " or ".join(f'--same "{line}={nicknames[number]}"' for number in options)
        yield f"Conflict: line {line}, {who}. {conflict.why}" + (
            f" If it is the same person, add {same}." if same else ""
        )
    yield from done.warnings
    if done.missing and not take_out:
        yield (
            f"{counted(len(done.missing), 'account')} not on this list will keep their team and "
            "grade. --take-out-missing takes them out of the course."
        )


def _described(member: Member) -> str:
    details = (member.called, member.email, member.student_id, member.team and f"in {member.team}")
    return ", ".join(dict.fromkeys(filter(None, details)))
