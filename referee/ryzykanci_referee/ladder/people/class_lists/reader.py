"""Reading a class list, in any CSV dialect that a spreadsheet may write."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import decode
from ryzykanci_referee.text import folded, one_line

SIZE_LIMIT, PEOPLE_LIMIT = 2**20, 5000
_TITLE_ROWS, _CELL_LIMIT = 30, 200
# "Group" is not here: it is usually a whole lab, whose members must not share their code.
_SPELLINGS = {
    "name": "name, full name, student, student name, imię i nazwisko, nazwisko i imię",
    "first": "first name, given name, forename, imię, imiona",
    "last": "last name, surname, family name, nazwisko",
    "email": "email, email address, mail, adres email",
    "student_id": "student id, id, id number, student number, index, indeks, nr indeksu, "
    "numer indeksu, nr albumu, numer albumu",
    "nickname": "nickname, nick, pseudonim",
    "team": "team, team name, zespół, drużyna",
}
_COLUMNS = {folded(word): key for key, words in _SPELLINGS.items() for word in words.split(",")}
_NOTHING = {"", "-", "–", "—", "n/a", "#n/a", "null"}
_EXAMPLE = "name,email,team"


@dataclass(frozen=True)
class Person:
    line: int
    name: str
    email: str
    student_id: str
    nickname: str
    team: str


@dataclass(frozen=True)
class ClassList:
    people: list[Person]
    ignored: list[str]
    """The headings of columns that are not used."""


def read_class_list(data: bytes) -> ClassList:
    text = unicodedata.normalize("NFC", decode(data))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or "\0" in text:
        raise BadInput("This is not a CSV file. In the spreadsheet, choose Save as, and then CSV.")
    delimiter, start = _find_headings(text)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    people: list[Person] = []
    try:
        headings = _cells(next(islice(rows, start, None)))
        keys = _keys(headings)
        for row in rows:
            known = (cell for key, cell in zip(keys, row, strict=False) if key)
            if any("\n" in cell and delimiter in cell for cell in known):
                raise csv.Error("a cell spans several rows")
            if any(map(folded, cells := _cells(row))) and cells != headings:
                people.append(_person(rows.line_num, keys, cells))
            if len(people) > PEOPLE_LIMIT:
                raise BadInput(f"The list has more than {PEOPLE_LIMIT:,} people. Split it.")
    except csv.Error as error:
        raise BadInput(f"Line {rows.line_num}: {error}. Is a quotation mark left open?") from None
    if not people:
        raise BadInput("The list has headings, but nobody under them. Is it the right sheet?")
    _refuse_repeats(people)
    return ClassList(people, [h for h, key in zip(headings, keys, strict=True) if h and not key])


def _cells(row: list[str]) -> list[str]:
    """Without invisible characters, and the ="007" and '007 that keep a number as text."""
    visible = ("".join(c for c in cell if unicodedata.category(c) != "Cf") for cell in row)
    plain = (re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", one_line(cell)) for cell in visible)
    return ["" if cell.lower() in _NOTHING else cell for cell in plain]


def _find_headings(text: str) -> tuple[str, int]:
    """The delimiter and the row that give the most known headings, and then the most cells."""
    best, found = (0, 0), None
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text[:50_000]), delimiter=delimiter, skipinitialspace=True)
        for index, row in enumerate(islice(rows, _TITLE_ROWS)):
            known = len({_COLUMNS[folded(cell)] for cell in row if folded(cell) in _COLUMNS})
            if known and (known, len(row)) > best:
                best, found = (known, len(row)), (delimiter, index)
    if found is None:
        raise BadInput(
            f"The list has no row of headings, or none is recognised. Add one, like: {_EXAMPLE}"
        )
    return found


def _keys(headings: list[str]) -> list[str | None]:
    keys = [_COLUMNS.get(folded(heading)) for heading in headings]
    for key in filter(None, keys):
        if keys.count(key) > 1:
            same = [h for h, other in zip(headings, keys, strict=True) if other == key]
            raise BadInput(f"The columns {' and '.join(same)} mean the same. Remove one.")
    return keys


def _person(line: int, keys: list[str | None], cells: list[str]) -> Person:
    if any(cells[len(keys) :]):
        raise BadInput(
            f"Line {line} has more cells than there are headings. Put quotation ids around a "
            "cell that holds a comma or a semicolon."
        )
    values = dict.fromkeys(_SPELLINGS, "")
    values |= {key: cell for key, cell in zip(keys, cells, strict=False) if key}
    if max(map(len, values.values())) > _CELL_LIMIT:
        raise BadInput(f"Line {line} has a cell of over {_CELL_LIMIT} characters. Shorten it.")
    if values["email"] and "@" not in values["email"]:
        raise BadInput(f"Line {line}: {values['email']} is no email address. Fix it or delete it.")
    values["student_id"] = re.sub(r"^(\d+)[.,]0+$", r"\1", values["student_id"])
    first, name, last = values.pop("first"), values.pop("name"), values.pop("last")
    # "Name" beside "Surname" is the first name, but beside both parts it is the full name.
    name = name if first and last and name else " ".join(filter(None, (first, name, last)))
    if not (values["email"] or values["student_id"]):
        name = name or values["nickname"]
        if not name:
            raise BadInput(f"Line {line} names nobody. Give a name, an email or a student ID.")
    return Person(line, name, **values)


def _refuse_repeats(people: list[Person]) -> None:
    seen: dict[tuple[str, str], int] = {}
    for person in people:
        ids = {"student ID": person.student_id, "email": person.email}
        ids = ids if any(ids.values()) else {"name": person.name}
        for what, value in (ids | {"nickname": person.nickname}).items():
            first = seen.setdefault((what, value.casefold()), person.line)
            if value and first != person.line:
                raise BadInput(
                    f"Lines {first} and {person.line} have the same {what}, {value}. Remove one, "
                    "or make them differ."
                )
