"""A ladder's standings, grades, games and sources, as files for other programs."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from ryzykanci import Fault
from ryzykanci_referee.bots.packaging.upload import unpack
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.ladder.db.models import (
    Finals,
    Source,
    StoredGame,
    StoredMatch,
    StoredSeat,
    Version,
)
from ryzykanci_referee.ladder.results import grades, spreadsheets, standings
from ryzykanci_referee.ladder.results.runs import source_of
from ryzykanci_referee.replays import files
from ryzykanci_referee.text import counted


def export(session: Session, folder: Path, with_replays: bool, run: Finals | None) -> None:
    """The grades come from `run`, or with None from the ladder."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder}: the folder is not empty. Export into a new folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_standings(session, folder, run)
        _write(folder / "owners", grades.owner_rows(session, run))
        _write(folder / "people", people := grades.person_rows(session, run))
        (folder / "people.xlsx").write_bytes(spreadsheets.workbook(people))
        write_games(session, folder)
        write_sources(session, folder)
        if with_replays:
            replays = files.ReplayFolder(folder / "replays", standings.games_stored(session))
            query = select(StoredGame.id, StoredGame.replay).execution_options(yield_per=500)
            for number, replay in session.execute(query):
                replays.save(number, replay)
    except OSError as error:
        raise HostFault(f"{folder}: the export could not be written ({error.strerror}).") from None


def write_standings(session: Session, folder: Path, run: Finals | None) -> None:
    _write(folder / "standings", (row.as_json() for row in standings.ladder_rows(session)))
    if run:
        source = {"source": source_of(session, run)}
        _write(folder / "finals", (row.as_json() | source for row in standings.finals_rows(run)))


def write_games(session: Session, folder: Path) -> None:
    _write(folder / "games", _seat_rows(session))


def write_sources(session: Session, folder: Path) -> None:
    _write(folder / "versions", _export_sources(session, folder))


def replay_text(session: Session, game: int) -> str:
    """A replay file, with every bot's notes."""
    if not 0 < game <= (games := standings.games_stored(session)):
        raise BadInput(f"There is no game {game}. The ladder has {counted(games, 'game')}.")
    return files.replay_json(files.unpack(session.get_one(StoredGame, game).replay))


def _write(stem: Path, rows: Iterable[Mapping[str, object]]) -> None:
    """As CSV, with the BOM that Excel needs to read accents, and as JSON."""
    with (
        stem.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as table,
        stem.with_suffix(".json").open("w", encoding="utf-8") as text,
    ):
        text.write("[")
        for index, row in enumerate(rows):
            spreadsheets.write_csv_row(table, row, index)
            text.write(f"{',' if index else ''}\n{json.dumps(row, ensure_ascii=False)}")
        text.write("\n]\n")


def _identity(version: Version) -> dict[str, object]:
    owner = version.bot.owner
    return {"owner": owner and owner.name, "bot": version.bot.name, "version": version.number}


def _seat_rows(session: Session) -> Iterator[dict[str, object]]:
    who = {version.id: _identity(version) for version in session.scalars(select(Version))}
    runs = dict(session.execute(select(Finals.id, Finals.name)).all())
    query = (
        select(
            StoredMatch.id.label("match"),
            StoredMatch.kind,
            StoredMatch.played_at,
            StoredMatch.finals_id,
            StoredSeat.__table__,
        )
        .join(StoredGame, StoredGame.id == StoredSeat.game_id)
        .join(StoredMatch, StoredMatch.id == StoredGame.match_id)
        .order_by(StoredSeat.game_id, StoredSeat.seat)
    )
    for row in session.execute(query.execution_options(yield_per=2000)):
        yield {
            "game": row.game_id,
            "match": row.match,
            "kind": row.kind,
            "played_at": row.played_at.isoformat(timespec="seconds"),
            "seat": row.seat,
            **who[row.version_id],
            "place": row.place,
            "won": row.won,
            "score": row.score,
            "fault": row.fault and str(Fault(row.fault)),
            "run": runs.get(row.finals_id),
        }


def _export_sources(session: Session, folder: Path) -> Iterator[dict[str, object]]:
    for version in session.scalars(select(Version).order_by(Version.bot_id, Version.number)).all():
        bot = version.bot
        owner = _folder_name(bot.owner.name, bot.owner.id) if bot.owner else "yardsticks"
        path = Path("sources", owner, _folder_name(bot.name, bot.id), f"v{version.number}")
        unpack(source_archive(session, version), folder / path)
        yield _identity(version) | {
            "received_at": version.received_at.isoformat(timespec="seconds"),
            "active": version.active,
            "digest": version.digest,
            "folder": path.as_posix(),
        }


def source_archive(session: Session, version: Version) -> bytes:
    return session.scalars(select(Source.archive).filter_by(digest=version.digest)).one()


def _folder_name(name: str, number: int) -> str:
    """The number separates names that differ only in characters that are replaced."""
    plain = re.sub(r"\W+", "_", name)
    return f"{plain}-{number}"
