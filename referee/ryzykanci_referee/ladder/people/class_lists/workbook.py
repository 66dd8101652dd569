"""The rows of an .xlsx workbook. Import this late, as openpyxl is slow to load.

openpyxl's ordinary mode makes an object for each cell of a merged range, however large, and its
read-only mode knows no merged cells, hidden rows or links. So this uses the parser under both.
"""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.worksheet import Worksheet

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.rows import (
    COLUMN_LIMIT,
    ROW_LIMIT,
    Row,
    cleaned,
    quoted,
)
from ryzykanci_referee.text import counted, one_line

_UNPACKED_MB, _ELEMENT_LIMIT = 20, 400_000
_COPY = "Copy the list alone into a new workbook."
_DAMAGED = "This is not a CSV file, and it cannot be read as an .xlsx workbook. Is it damaged?"
# The parts of a number format such as 000000 or "s"00-000.
_FORMAT_PART = re.compile(r'"[^"]*"|\\.|[0 -]')
# It warns of what it would lose when saving, and nothing is saved here.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _refusing_damage():
            self._file: Any = ExcelReader(_unpacked(data), keep_links=False)
            self._file.read_manifest()
            self._file.read_strings()
            self._file.read_workbook()
            apply_stylesheet(self._file.archive, self._file.wb)
            names = {
                link.target: one_line(sheet.name)
                for sheet, link in self._file.parser.find_sheets()
                if link.Type.endswith("/worksheet") and sheet.state in ("visible", None)
            }
        self._paths = {name: path for path, name in names.items()}
        self.sheets = list(self._paths)
        """Those that are visible."""
        if not self.sheets:
            raise BadInput("The workbook has no visible sheet of cells.")

    def rows(self, sheet: str) -> Iterator[Row]:
        """One by one, without what `read` adds once it has them all."""
        with _refusing_damage():
            yield from self._rows(sheet, self._parser(sheet))

    def read(self, sheet: str) -> tuple[list[Row], list[str]]:
        """The rows, and notes for the admin."""
        with _refusing_damage():
            parser = self._parser(sheet)
            rows = {row.line: row for row in self._rows(sheet, parser)}
            _fill_merged(rows, parser)
            self._add_links(sheet, rows, parser)
        styles = parser.row_dimensions
        hidden = [n for n in rows if styles.get(str(n), {}).get("hidden") in ("1", "true")]
        notes = [
            f"The sheet has {counted(len(hidden), 'hidden row')}, starting at line {line}. Hidden "
            "rows are read too, so delete those that do not belong."
            for line in hidden[:1]
        ]
        return list(rows.values()), notes

    def _parser(self, sheet: str) -> Any:
        book, source = self._file.wb, self._file.archive.open(self._paths[sheet])
        return _Parser(source, self._file.shared_strings, True, book.epoch, book._date_formats)

    def _rows(self, sheet: str, parser: Any) -> Iterator[Row]:
        styles, lines = Worksheet(self._file.wb), set()
        for line, cells in parser.parse():
            if line in lines or len({cell["column"] for cell in cells}) < len(cells):
                raise BadInput(_DAMAGED)  # One would silently replace the other.
            lines.add(line)
            row = Row(line, width=COLUMN_LIMIT)
            for cell in cells:
                formula = cell.pop("formula")
                if cell["value"] is None and not formula:
                    continue
                text, fault = _shown(ReadOnlyCell(styles, **cell), formula)
                if (text or fault) and (line > ROW_LIMIT or cell["column"] > COLUMN_LIMIT):
                    raise BadInput(
                        f"The sheet {quoted(sheet)} has a value in "
                        f"{get_column_letter(cell['column'])}{line}, past the limit of "
                        f"{ROW_LIMIT:,} rows and {COLUMN_LIMIT:,} columns. {_COPY}"
                    )
                if text:
                    row.cells[cell["column"] - 1] = text
                if fault:
                    row.faults[cell["column"] - 1] = fault
            if not row.blank:
                yield row

    def _add_links(self, sheet: str, rows: dict[int, Row], parser: Any) -> None:
        path = get_rels_path(self._paths[sheet])  # type: ignore[no-untyped-call]
        if path not in self._file.valid_files:
            return
        targets = {link.Id: link.Target for link in get_dependents(self._file.archive, path)}
        for link in parser.hyperlinks.hyperlink:
            address = re.match("(?i)mailto:([^?]+)", targets.get(link.id, ""))
            if address and ":" not in link.ref:
                line, column = coordinate_to_tuple(link.ref)
                if line in rows:
                    rows[line].links[column - 1] = cleaned(unquote(address[1]))


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """Adds whether it is a formula, unless its result is text, which may rightly be empty."""
        formula = element.find(FORMULA_TAG) is not None and element.get("t") != "str"
        return {**super().parse_cell(element), "formula": formula}


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BadInput:
        raise
    except Exception:  # openpyxl lets through whatever a damaged part happens to raise.
        raise BadInput(_DAMAGED) from None


def _unpacked(data: bytes) -> io.BytesIO:
    """The archive without compression, so that no part can be larger than it says."""
    source, elements = zipfile.ZipFile(io.BytesIO(data)), 0
    if "mimetype" in source.namelist():
        raise BadInput("This is an OpenDocument file, such as .ods. Save it as .xlsx or CSV.")
    if sum(part.file_size for part in source.infolist()) > _UNPACKED_MB * 2**20:
        raise BadInput(f"The workbook unpacks to more than {_UNPACKED_MB} MB. {_COPY}")
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for part in source.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise BadInput(_DAMAGED)
            with source.open(part) as file:
                content = file.read(part.file_size)
            elements += content.count(b"<") - content.count(b"</")
            if elements > _ELEMENT_LIMIT:
                raise BadInput(f"The workbook has too many cells, filled or formatted. {_COPY}")
            archive.writestr(part.filename, content)
    return result


def _shown(cell: ReadOnlyCell, formula: bool) -> tuple[str, str]:
    """The cell's text, and its fault if it has one."""
    value = cell.value
    if value is None:
        return "", "is a formula with no saved result. Open the file in a spreadsheet and save it."
    text = cleaned(str(value))
    if cell.data_type == "e":
        return text, f"shows the error {one_line(str(value))}. Fix it or delete it."
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return text, "holds a date or a time. Format it as text, and type it again."
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
        return text, ""
    # Some programs save 0 for every formula, and a reference to an empty cell gives 0 too.
    if formula and value == 0:
        return text, "is a formula that gives 0. Type its value, or delete it."
    if value >= 10**15:
        return text, "holds a number so long that it has lost digits. Type it again as text."
    return _formatted(int(value), cell.number_format or ""), ""


def _formatted(number: int, number_format: str) -> str:
    """With the zeros and signs that its format shows, but no decimals or thousands."""
    pattern = number_format[:100].partition(";")[0]
    parts = _FORMAT_PART.findall(pattern)
    if "".join(parts) != pattern or "0" not in parts:
        return str(number)
    digits, text = str(number).zfill(parts.count("0")), ""
    for index, part in reversed(list(enumerate(parts))):
        if part == "0":
            taken = len(digits) if index == parts.index("0") else 1
            text, digits = digits[-taken:] + text, digits[:-taken]
        else:
            text = part.strip('"').removeprefix("\\") + text
    return cleaned(text)


def _fill_merged(rows: dict[int, Row], parser: Any) -> None:
    """A cell that is merged over several rows, such as a team's, counts for each of them."""
    last, filled = max(rows, default=0), 0
    for merged in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if top := rows.get(merged.min_row):
            index = merged.min_col - 1
            lines = range(top.line + 1, min(merged.max_row, last) + 1)
            if (filled := filled + len(lines)) > _ELEMENT_LIMIT:
                raise BadInput(f"The workbook has too many merged cells. {_COPY}")
            for row in filter(None, map(rows.get, lines)):
                if index in top.cells:
                    row.cells[index] = top.cells[index]
                if index in top.faults:
                    row.faults[index] = top.faults[index]
