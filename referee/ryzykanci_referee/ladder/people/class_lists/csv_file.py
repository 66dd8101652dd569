"""The rows of a CSV file, in any dialect that a spreadsheet may write."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.columns import TITLE_ROWS, heading_score
from ryzykanci_referee.ladder.people.class_lists.rows import COLUMN_LIMIT, ROW_LIMIT, Row, cleaned

_OPEN_QUOTE = "Is a quotation mark left open?"
_OTHER_FORMAT = re.compile(r"\s*(%PDF|\{\\rtf|<(\?xml|!doctype|html|table))", re.IGNORECASE)
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ADR!|ARG!|NAZWA\?|DZIEL/0!|N/D!?|##+)")


def csv_rows(text: str) -> list[Row]:
    if _OTHER_FORMAT.match(text):
        raise BadInput("This is not a CSV file or an .xlsx workbook. Save it as one of those.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadInput(
            f"This is not a CSV file: line {line} has a zero byte. If it is one, choose another "
            "encoding, such as UTF-16."
        )
    text = re.sub(r'\A"?sep=.*', "", text)
    rows = list(islice(_rows(text, _delimiter(text), strict=True), ROW_LIMIT + 1))
    if len(rows) > ROW_LIMIT:
        raise BadInput(f"The list has more than {ROW_LIMIT:,} rows. Split it.")
    if wide := next((row for row in rows if max(row.cells) >= COLUMN_LIMIT), None):
        raise BadInput(f"Line {wide.line} has more than {COLUMN_LIMIT:,} columns.")
    return rows


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in lines:
            row, start = Row(lines.line_num, width=len(cells)), lines.line_num + 1
            for index, cell in enumerate(cells):
                if cell and (plain := cleaned(cell)):
                    row.cells[index] = plain
                    if "\n" in cell and delimiter in cell:
                        row.faults[index] = f"spans several rows. {_OPEN_QUOTE}"
                    elif _ERROR.fullmatch(plain):
                        row.faults[index] = f"shows the error {plain}. Fix it or delete it."
            if not row.blank:
                yield row
    except csv.Error as error:
        raise BadInput(f"Line {start}: {error}. {_OPEN_QUOTE}") from None


def _delimiter(text: str) -> str:
    """The one that gives the best row of headings, or else the most rows of one width."""
    tops = {d: list(islice(_rows(text[:50_000], d, strict=False), TITLE_ROWS)) for d in ",;\t|"}
    scores = {d: max(map(heading_score, rows), default=(0,)) for d, rows in tops.items()}
    if max(scores.values())[0]:
        return max(scores, key=scores.__getitem__)
    widths = {d: Counter(row.width for row in rows if row.width > 1) for d, rows in tops.items()}
    # In a tie, a comma is the likeliest to be part of a cell.
    return max("\t;|,", key=lambda d: max(widths[d].values(), default=0))
