"""The rows of a class list, whichever kind of file they came from."""

import re
import unicodedata
from dataclasses import dataclass, field

from ryzykanci_referee.text import folded, one_line

ROW_LIMIT, COLUMN_LIMIT = 20_000, 2000
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "null"}
_ADDRESS = re.compile(r"[^\s@]+@[^\s@]+")


@dataclass
class Row:
    """Its mappings go by the index of the column, and leave out empty cells."""

    line: int
    cells: dict[int, str] = field(default_factory=dict)
    width: int = 0
    faults: dict[int, str] = field(default_factory=dict)
    """Why a cell cannot be used, as the end of a sentence about it."""
    links: dict[int, str] = field(default_factory=dict)
    """The email addresses that cells link to."""

    @property
    def first(self) -> str:
        return self.cells[min(self.cells)] if self.cells else ""

    @property
    def blank(self) -> bool:
        """Also if it only draws a line, like ----."""
        return not (self.faults or any(map(folded, self.cells.values())))


def cleaned(cell: str) -> str:
    """Without invisible characters, and the ="007" and '007 that keep a number as text."""
    visible = "".join(c for c in cell if unicodedata.category(c) != "Cf")
    text = one_line(unicodedata.normalize("NFC", visible))
    plain = re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", text)
    return "" if plain.lower() in _NOTHING else plain


def is_address(cell: str) -> bool:
    return bool(_ADDRESS.fullmatch(cell))


def quoted(cell: str) -> str:
    return f'"{cell}"' if len(cell) <= 60 else f'"{cell[:60]}…"'
