"""What the headings of a class list mean."""

import re
from collections.abc import Iterable
from itertools import islice

from ryzykanci_referee.ladder.people.class_lists.rows import Row, is_address, quoted
from ryzykanci_referee.text import folded

TITLE_ROWS = 30
MEANINGS = {
    "name": "Name",
    "first": "First name",
    "last": "Last name",
    "email": "Email",
    "student_id": "Student ID",
    "nickname": "Nickname",
    "team": "Team",
}
_BARE_IDS = "id, index"
# For each meaning, the headings of an earlier string beat those of a later one.
# "Group" is not here: it is usually a whole lab, whose members must not share their code.
_SPELLINGS = {
    "name": [
        "full name, student name, imię i nazwisko, nazwisko i imię",
        "name",
        "student",
        "first name / last name, first name / surname, first and last name, name and surname, "
        "imię / nazwisko, nazwisko / imię",
    ],
    "first": ["first name, given name, forename, imię, imiona"],
    "last": ["last name, surname, family name, nazwisko"],
    "email": [
        "email, email address, mail, adres email",
        "student email, university email, adres mailowy, adres poczty elektronicznej",
    ],
    "student_id": [
        "student id, student number, indeks, nr indeksu, numer indeksu, nr albumu, numer albumu",
        "id number, numer id, sis user id, sis id, student id number, student no, index number",
        _BARE_IDS,
    ],
    "nickname": ["nickname, nick, pseudonim"],
    "team": ["team name", "team, zespół, drużyna", "nazwa zespołu, nazwa drużyny"],
}


def words(text: str) -> set[str]:
    return {folded(word) for word in text.split(",")}


_KNOWN = {
    word: (meaning, rank)
    for meaning, ranks in _SPELLINGS.items()
    for rank, spellings in enumerate(ranks)
    for word in words(spellings)
}
_QUESTION_RANK, _LOGIN_RANK = 10, 20
_LOGINS = words("login, login id, sis login id, login office365, username, nazwa użytkownika")
_CANVAS = words("sis login id, sis user id, canvas user id")
_FORMS = words(
    "timestamp, completion time, sygnatura czasowa, godzina ukończenia, godzina rozpoczęcia"
)
_ASKING = re.compile("^(please)?(whatis|whats|enter|podaj|wpisz)?(your|[ts]woj[ea]?)?")


def is_canvas(headings: Iterable[str]) -> bool:
    return not _CANVAS.isdisjoint(map(folded, headings))


def heading_score(row: Row) -> tuple[int, bool, int]:
    """How many meanings it names, whether they can name a person, and then its width."""
    known = {_KNOWN[word][0] for word in map(folded, row.cells.values()) if word in _KNOWN}
    # Beside an address, a lone "Nick" or "student" describes a person.
    if not known or (len(known) == 1 and any(map(is_address, row.cells.values()))):
        return 0, False, 0
    return len(known), known != {"team"}, row.width


def heading_row(rows: Iterable[Row]) -> Row | None:
    best = max(islice(rows, TITLE_ROWS), key=heading_score, default=None)
    return best if best and heading_score(best)[0] else None


def guess_meanings(headings: list[str], values: list[list[str]]) -> list[str]:
    """`values` holds each column's filled cells. Equally good columns all get the meaning."""
    present = set(map(folded, headings))
    guesses = []
    for heading, cells in zip(headings, values, strict=True):
        meaning, rank = _guess(heading, cells, present)
        # An empty column gives way. Among IDs it does not, as the next is likely a platform's own.
        guesses.append((meaning, (not cells and meaning != "student_id", rank)))
    best = dict(sorted(guesses, reverse=True))
    return [meaning if rank == best[meaning] else "" for meaning, rank in guesses]


def _guess(heading: str, cells: list[str], present: set[str]) -> tuple[str, float]:
    word = folded(heading)
    if word in _LOGINS:
        return ("email", _LOGIN_RANK) if cells and all(map(is_address, cells)) else ("", 0)
    if present & _CANVAS and word == "id":
        return "", 0
    if "canvasuserid" in present and word == "userid":
        return _KNOWN["sisuserid"]
    if present & _FORMS:
        if cells and all(folded(cell).startswith(("anonymous", "anonimow")) for cell in cells):
            return "", 0
        if word not in _KNOWN:
            return _guess_question(heading)
    return _KNOWN.get(word, ("", 0))


def _guess_question(heading: str) -> tuple[str, float]:
    """Of a form, like "What is your email (at school)?". A second "Name" is called "Name2"."""
    word = _ASKING.sub("", folded(heading.partition("(")[0]))
    word = re.sub("^(name|email|nazwa|adresemail)[12]$", r"\1", word)
    meaning, rank = _KNOWN.get("name" if word == "nazwa" else word, ("", 0))
    # It gives way to a plain heading, but not to the form's own ID.
    return meaning, rank + (0.5 if meaning == "student_id" else _QUESTION_RANK)


def column_notes(headings: list[str], meanings: list[str], values: list[list[str]]) -> list[str]:
    notes, present = [], set(map(folded, headings))
    for heading, meaning, cells in zip(headings, meanings, values, strict=True):
        word, column = folded(heading), f"The column {quoted(heading)}"
        if meaning == "student_id" and word in words(_BARE_IDS):
            if _counts_rows(cells) or present & {"completiontime", "godzinaukonczenia"}:
                notes.append(
                    f"{column} only counts the rows, but it is read as the student ID. Ignore it "
                    "if the students do not have these numbers."
                )
        elif not meaning and word == "id" and present & _CANVAS and "student_id" not in meanings:
            notes.append(f"{column} holds Canvas's own numbers, so it is not the student ID.")
        elif not meaning and word in _LOGINS and "email" not in meanings:
            addresses = sum(map(is_address, cells))
            if 0 < addresses < len(cells):
                notes.append(f"{column} is not read as the email, as only some are addresses.")
    return notes


def _counts_rows(cells: list[str]) -> bool:
    """In any order, and even if some rows were deleted."""
    small = all(cell.isdecimal() and len(cell) < 5 for cell in cells)
    return bool(cells) and small and max(map(int, cells)) <= 2 * len(cells)
