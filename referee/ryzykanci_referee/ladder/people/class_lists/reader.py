"""Reading a class list: first as a table, and then as people."""

import re
from dataclasses import dataclass, field, replace

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.people.class_lists.columns import MEANINGS
from ryzykanci_referee.ladder.people.class_lists.encoding import ENCODINGS
from ryzykanci_referee.ladder.people.class_lists.rows import Row, quoted
from ryzykanci_referee.ladder.people.class_lists.table import SIZE_LIMIT, Column, Table, open_list

__all__ = [
    "ENCODINGS",
    "MEANINGS",
    "PEOPLE_LIMIT",
    "SIZE_LIMIT",
    "ClassList",
    "Column",
    "Person",
    "Table",
    "open_list",
    "people_in",
]

PEOPLE_LIMIT, _CELL_LIMIT = 5000, 200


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
    skipped: list[str] = field(default_factory=list)
    """A sentence for each row that was left out on purpose."""


def people_in(table: Table) -> ClassList:
    used, left_out = _used_columns(table.columns), list(table.left_out)
    people: list[Person] = []
    lines: dict[Person, int] = {}
    for row in table.rows:
        _check_cells(row, table.columns, used)
        if not row.cells:
            continue
        person = _person(row, used)
        first = lines.setdefault(replace(person, line=0), row.line)
        # An export by groups lists a person once for each. Equal names alone may be two people.
        if first != row.line and (person.email or person.student_id):
            left_out.append((row, f"repeats line {first}."))
        else:
            people.append(person)
        if len(people) > PEOPLE_LIMIT:
            raise BadInput(f"The list has more than {PEOPLE_LIMIT:,} people. Split it.")
    skipped = [
        f"Line {row.line}, {quoted(_name(_values(row, used)) or row.first)}, {why}"
        for row, why in sorted(left_out, key=lambda pair: pair[0].line)
    ]
    if skipped and not people:
        raise BadInput(f"Every row of the list was left out. {skipped[0]}")
    if not people:
        raise BadInput("The list has headings, but nobody under them. Is it the right sheet?")
    _refuse_repeats(people)
    ignored = [column.heading for column in table.columns if column.heading and not column.meaning]
    return ClassList(people, ignored, skipped)


def _used_columns(columns: list[Column]) -> dict[str, int]:
    used = {column.meaning: index for index, column in enumerate(columns) if column.meaning}
    if not used:
        raise BadInput(
            "The list has no row of headings, or none is recognised. Say what its columns mean, "
            "or add a row like: name,email,team"
        )
    for meaning in used:
        same = [c.heading or str(i) for i, c in enumerate(columns, 1) if c.meaning == meaning]
        if len(same) > 1:
            raise BadInput(f"The columns {' and '.join(same)} mean the same. Keep only one.")
    return used


def _check_cells(row: Row, columns: list[Column], used: dict[str, int]) -> None:
    for index in used.values():
        column = quoted(columns[index].heading) if columns[index].heading else index + 1
        if index in row.faults:
            raise BadInput(f"Line {row.line}: the cell in column {column} {row.faults[index]}")
        if len(row.cells.get(index, "")) > _CELL_LIMIT:
            raise BadInput(
                f"Line {row.line} has a cell of over {_CELL_LIMIT} characters. Shorten it."
            )
    if max(row.cells, default=0) >= len(columns):
        raise BadInput(
            f"Line {row.line} has more cells than there are headings. Put quotation marks around "
            "a cell that holds a comma or a semicolon."
        )


def _values(row: Row, used: dict[str, int]) -> dict[str, str]:
    return {key: row.cells.get(used[key], "") if key in used else "" for key in MEANINGS}


def _person(row: Row, used: dict[str, int]) -> Person:
    values = _values(row, used)
    name, email = _name(values), values["email"]
    if email and "@" not in email:
        email = row.links.get(used["email"], email)[:_CELL_LIMIT]
    email, student_id = _email(row.line, email), _student_id(row.line, values["student_id"])
    if not (email or student_id):
        name = name or values["nickname"]
        if not name:
            raise BadInput(f"Line {row.line} names nobody. Give a name, an email or a student ID.")
    return Person(row.line, name, email, student_id, values["nickname"], values["team"])


def _name(values: dict[str, str]) -> str:
    """Beside "Surname", "Name" is the first name, unless it holds the surname too."""
    first, name, last = values["first"], values["name"], values["last"]
    parts, whole = (set(text.replace(",", " ").split()) for text in (f"{first} {last}", name))
    if name and ((first and last) or parts < whole):
        return name
    return " ".join(filter(None, (first, name, last)))


def _email(line: int, cell: str) -> str:
    if cell and "@" not in cell:
        raise BadInput(f"Line {line}: {cell} is no email address. Fix it or delete it.")
    return re.sub(r"(?i)^mailto:|^[^<]*<([^<>]+@[^<>]+)>$", r"\1", cell)


def _student_id(line: int, cell: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", cell):
        raise BadInput(
            f"Line {line}: the student ID {cell} was shortened by a spreadsheet, and may have "
            "lost digits. Use the original file, or format the column as text."
        )
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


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
