"""Which rows of a class list are not people, or are students who have left."""

import re

from ryzykanci_referee.ladder.people.class_lists.columns import is_canvas, words
from ryzykanci_referee.ladder.people.class_lists.rows import Row, quoted
from ryzykanci_referee.text import folded

_LEFT = words(
    "suspended, withdrawn, dropped, skreślony, skreślona, rezygnacja, zawieszony, zawieszona, "
    "zawieszone, zawieszono, zawieszeni, zawieszone konto"
)
_STATUS = words("status, enrolment status, enrollment status, status zapisu")
_INACTIVE = _LEFT | words("inactive, deleted, nieaktywny, nieaktywna")
_NO = words(", 0, 0.0, 0.00, n, no, nie, f, false, fałsz, active")
_CANVAS_ROWS = words("points possible, manual posting")
_TEST_STUDENT = words("test student, student test, student testowy, testowy student")
_TOTAL = re.compile(r"(total|grandtotal|average|overallaverage|razem|ogolem|lacznie|srednia)\d*")


class Skipper:
    def __init__(self, headings: list[str]) -> None:
        self._headings, self._canvas = headings, is_canvas(headings)
        self._words = [folded(heading) for heading in headings]
        self._flags = {i for i, word in enumerate(self._words) if word in _LEFT | _STATUS}

    def reason(self, row: Row, last: bool) -> str:
        """Why the row is left out, as the end of a sentence about it. Empty if it is not."""
        if (
            folded(row.first) in _CANVAS_ROWS
            or self._is_canvas_filler(row)
            or (last and _sums(row))
        ):
            return "is not a person."
        for index in sorted(self._flags.intersection(row.cells)):
            cell = row.cells[index]
            is_status = self._words[index] in _STATUS
            if folded(cell) in _INACTIVE if is_status else folded(cell) not in _NO:
                return f"has left: the column {quoted(self._headings[index])} says {cell[:60]}."
        return ""

    def _is_canvas_filler(self, row: Row) -> bool:
        """Its row of posting policies, or its Test Student, in any language."""
        if not self._canvas:
            return False
        cells = {self._words[i]: cell for i, cell in row.cells.items() if i < len(self._words)}
        if "section" in self._words and min(row.cells, default=0) > self._words.index("section"):
            return all(word not in cells for word in ("student", "id", "sisloginid", "lastname"))
        name = "".join(cells.get(word, "") for word in ("student", "name", "firstname", "lastname"))
        made_up_login = re.fullmatch("[0-9a-f]{40}", cells.get("sisloginid", ""))
        return "sisuserid" not in cells and bool(made_up_login or folded(name) in _TEST_STUDENT)


def _sums(row: Row) -> bool:
    """A word like "Total", with only numbers beside it."""
    return bool(_TOTAL.fullmatch(folded("".join(row.cells.values()))))
