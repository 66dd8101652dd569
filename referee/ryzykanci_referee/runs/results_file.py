"""`--results`: a CSV file with a row for each seat of each game."""

import csv
import io
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.match.game import Record
from ryzykanci_referee.text import spreadsheet_cell


class Row(TypedDict):
    game: int
    deal: int
    """Games with the same deal begin with the same cards."""
    seat: int
    bot: str
    place: int
    won: int
    score: int
    gem_points: int
    artifact_points: int
    map_points: int
    forfeited: int
    fault: str


COLUMNS = tuple(Row.__annotations__)


def rows_of(record: Record, deal: int) -> list[Row]:
    faults = {forfeit.seat: str(forfeit.fault) for forfeit in record.forfeits}
    return [
        Row(
            game=record.number,
            deal=deal,
            seat=seat,
            bot=record.players[seat],
            place=own.place,
            won=int(record.result.winner == seat),
            score=own.score,
            gem_points=own.gem_points,
            artifact_points=own.artifact_points,
            map_points=own.map_points,
            forfeited=int(own.forfeited),
            fault=faults.get(seat, ""),
        )
        for seat, own in enumerate(record.result.seats)
    ]


def journal_beside(results: Path) -> Path:
    return results.parent / f"{results.name}.resume"


def is_stream(path: Path) -> bool:
    """Such as a pipe, or /dev/null."""
    return os.path.exists(path) and not os.path.isfile(path)


def check_replaceable(path: Path, allowed: bool, can_resume: bool) -> None:
    """Only an earlier run's results are ever replaced, and only if that is `allowed`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder. Give a file, such as results.csv.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadInput(f"{path}: it cannot be written to. Give another file for the results.")
        if not (path.is_file() and path.stat().st_size):
            return
        with path.open("rb") as file:
            start = file.read(100)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Give another file for the results.") from None
    if not re.match(rb"\W*game\W+deal\W+seat", start):  # A spreadsheet may have saved it again.
        raise BadInput(f"{path}: it exists, and does not hold results. Give a new file.")
    if not allowed:
        resume = ", or --resume to go on with its run" if can_resume else ""
        raise BadInput(f"{path}: it exists. Give a new file, or add --overwrite{resume}.")


class ResultsFile:
    """Each game is written whole, as soon as it is known. `close` puts the games in order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._last_game, self._in_order = 0, True
        try:
            self._file = path.open("wb" if is_stream(path) else "w+b")
        except OSError as error:
            raise BadInput(
                f"{path}: {error.strerror}. Give another file for the results."
            ) from None
        self._write([COLUMNS])

    def add(self, rows: list[Row]) -> None:
        self._in_order &= rows[0]["game"] > self._last_game
        self._last_game = rows[0]["game"]
        self._write(map(spreadsheet_cell, row.values()) for row in rows)

    def close(self) -> None:
        try:
            with self._file:
                if not self._in_order and self._file.readable():
                    self._file.seek(0)
                    heading, *lines = self._file.readlines()
                    lines.sort(key=lambda line: int(line.partition(b",")[0]))
                    self._file.seek(len(heading))
                    self._file.writelines(lines)
        except OSError as error:
            raise HostFault(f"{self.path}: {error.strerror}.") from None

    def _write(self, rows: Iterable[Iterable[object]]) -> None:
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
        try:
            self._file.write(text.getvalue().encode())
            self._file.flush()
        except OSError as error:
            self._in_order = True  # Its last line may be cut off, and must stay last.
            raise HostFault(f"{self.path}: {error.strerror}. The run stopped here.") from None
