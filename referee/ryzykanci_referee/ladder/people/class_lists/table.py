"""A class list as a table, whose columns the admin can check and reassign."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.columns import (
    MEANINGS,
    column_notes,
    guess_meanings,
    heading_row,
    heading_score,
)
from ryzykanci_referee.ladder.people.class_lists.csv_file import csv_rows
from ryzykanci_referee.ladder.people.class_lists.encoding import decoded
from ryzykanci_referee.ladder.people.class_lists.rows import Row, is_address, quoted
from ryzykanci_referee.ladder.people.class_lists.skipping import Skipper
from ryzykanci_referee.text import one_line

SIZE_LIMIT = 2**20


@dataclass(frozen=True)
class Column:
    heading: str
    """Empty if it has none."""
    meaning: str
    """A key of MEANINGS, or empty if the column is ignored."""
    samples: list[str]


@dataclass
class Table:
    encoding: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    """Those that should be people."""
    left_out: list[tuple[Row, str]] = field(default_factory=list)
    """The others, each with the end of a sentence that says why."""


def open_list(
    data: bytes, encoding: str = "", sheet: str = "", columns: Mapping[int, str] = {}
) -> Table:
    """`columns` overrides the guessed meanings. What it could fix is not refused here."""
    if len(data) > SIZE_LIMIT:
        raise BadInput("The file is larger than 1 MB. Is it the right one?")
    table = _from_file(data, encoding, sheet)
    if not table.rows:
        what = f"The sheet {quoted(table.sheet)}" if table.sheet else "The file"
        if len(table.sheets) > 1:  # The admin can still choose another.
            table.notes.append(f"{what} is empty.")
            return table
        raise BadInput(f"{what} is empty: it has no row of headings, and no people.")
    headings = _take_headings(table)
    _leave_out(table, headings)
    _add_columns(table, headings, columns)
    return table


def _from_file(data: bytes, encoding: str, sheet: str) -> Table:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise BadInput("This workbook is encrypted. Save a copy without a password.")
        raise BadInput("This is an old .xls file, or another Office file. Save it as .xlsx or CSV.")
    if data.startswith(b"PK\x03\x04"):
        return _from_workbook(data, sheet)
    text, encoding, notes = decoded(data, encoding)
    return Table(encoding, notes=notes, rows=csv_rows(text))


def _from_workbook(data: bytes, sheet: str) -> Table:
    from ryzykanci_referee.ladder.people.class_lists.workbook import Workbook

    book = Workbook(data)
    if sheet and sheet not in book.sheets:
        raise BadInput(
            f"The workbook has no sheet called {quoted(one_line(sheet))}. "
            f"Its visible sheets are {', '.join(map(quoted, book.sheets))}."
        )
    filled = [name for name in book.sheets if any(book.rows(name))]
    with_headings = (name for name in filled if heading_row(book.rows(name)))
    sheet = sheet or next(with_headings, (filled or book.sheets)[0])
    rows, notes = book.read(sheet)
    if others := ", ".join(quoted(name) for name in filled if name != sheet):
        notes.insert(0, f"Only the sheet {quoted(sheet)} is read, and not {others}.")
    return Table(sheet=sheet, sheets=book.sheets, notes=notes, rows=rows)


def _take_headings(table: Table) -> list[str]:
    """Removes them and the title above them from the table's rows."""
    first, width = table.rows[0], max(row.width for row in table.rows)
    if found := heading_row(table.rows):
        if found is not first:
            table.notes.append(f"The headings are on line {found.line}. Nothing above is read.")
        cells, width = found.cells, found.width
        table.rows = table.rows[table.rows.index(found) + 1 :]
    elif any(is_address(c) or (c.isdecimal() and len(c) > 2) for c in first.cells.values()):
        table.notes.append(f"The list has no headings, so line {first.line} is read as a person.")
        cells = {}
    else:
        why = "was read as the headings. If it is a person, add a row of headings above it."
        table.notes.append(f"No heading is recognised. Line {first.line} {why}")
        table.left_out.append((table.rows.pop(0), why))
        cells, width = first.cells, first.width if len(first.cells) > 1 else width
    filled = [*cells, *(index for row in table.rows for index in row.cells if index < width)]
    return [cells.get(index, "") for index in range(max(filled, default=-1) + 1)]


def _leave_out(table: Table, headings: list[str]) -> None:
    skipper, rows, table.rows = Skipper(headings), table.rows, []
    for row in rows:
        if reason := skipper.reason(row, last=row is rows[-1]):
            table.left_out.append((row, reason))
        elif not _repeats_headings(row, headings):
            table.rows.append(row)


def _repeats_headings(row: Row, headings: list[str]) -> bool:
    same = [index for index, cell in row.cells.items() if headings[index : index + 1] == [cell]]
    # The lower row of merged headings has some cells of its own.
    repeated = Row(row.line, {index: row.cells[index] for index in same})
    return bool(same) and (len(same) == len(row.cells) or heading_score(repeated)[0] > 1)


def _add_columns(table: Table, headings: list[str], chosen: Mapping[int, str]) -> None:
    values: list[list[str]] = [[] for _ in headings]
    for row in table.rows:
        for index, cell in row.cells.items():
            if index < len(headings):
                values[index].append(cell)
    meanings = guess_meanings(headings, values)
    given = {meaning for index, meaning in chosen.items() if 0 <= index < len(headings)}
    meanings = ["" if meaning in given else meaning for meaning in meanings]
    for index, meaning in chosen.items():
        if meaning and meaning not in MEANINGS:
            known = ", ".join(MEANINGS)
            raise BadInput(
                f"A column cannot mean {quoted(one_line(meaning))}. Choose from {known}."
            )
        if 0 <= index < len(headings):
            meanings[index] = meaning
        elif meaning:
            table.notes.append(f"The list has no column {index + 1} to read as {meaning}.")
    table.notes += column_notes(headings, meanings, values)
    table.columns = list(map(Column, headings, meanings, (cells[:3] for cells in values)))
