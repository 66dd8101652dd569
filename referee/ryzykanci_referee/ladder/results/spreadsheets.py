"""Rows as CSV or as a workbook. In both, text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import TextIO

from ryzykanci_referee.text import printable, spreadsheet_cell

Rows = Sequence[Mapping[str, object]]
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def csv_text(rows: Rows) -> str:
    """Without the BOM that Excel needs."""
    text = io.StringIO()
    for index, row in enumerate(rows):
        write_csv_row(text, row, index)
    return text.getvalue()


def write_csv_row(file: TextIO, row: Mapping[str, object], index: int) -> None:
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    if index == 0:
        writer.writerow(row.keys())
    writer.writerow(map(spreadsheet_cell, row.values()))


def workbook(rows: Rows) -> bytes:
    """An .xlsx file. Its cells have types, so text needs no apostrophe and keeps its zeros."""
    from openpyxl import Workbook  # Slow to load.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Grades")
    sheet.freeze_panes = "B2"
    headings = list(rows[0]) if rows else []
    for number, key in enumerate(headings, 1):
        texts = [key, *(text for row in rows if isinstance(text := row[key], str))]
        sheet.column_dimensions[get_column_letter(number)].width = min(40, 3 + max(map(len, texts)))

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return spreadsheet_cell(value)
        # XML cannot hold control characters, or the last two of the plane.
        text = WriteOnlyCell(sheet, printable(value).translate({0xFFFE: None, 0xFFFF: None}))
        text.data_type, text.number_format = "s", "@"
        return text

    for values in (headings, *(row.values() for row in rows)):
        sheet.append([cell(value) for value in values])
    book.save(file := io.BytesIO())
    return file.getvalue()
