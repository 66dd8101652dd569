"""A ladder in one file, taken while it runs: a zip of the database, the settings and the deck."""

import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from ryzykanci_referee.bots.process.temp_dirs import remove_abandoned, scratch_folder
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance import transfer

_DECK = "deck.toml"


def back_up(ladder: Ladder, target: Path) -> None:
    if target.exists():
        raise BadInput(f"{target}: it exists already. Give a new file.")
    try:
        with ladder.scratch_folder_in(target.parent) as scratch:
            copy, packed = scratch / database.FILE, scratch / "backup.zip"
            deck = ladder.settings.deck
            text = settings.rewritten(ladder.folder, database="", deck=_DECK if deck else "")
            _snapshot(ladder, copy)
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
                files.write(copy, database.FILE)
                files.writestr(settings.FILE, text)
                if deck:
                    files.write(deck, _DECK)
            packed.chmod(0o600)
            packed.replace(target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", error)
        raise HostFault(f"{target}: the backup could not be written ({cause}).") from None


def _snapshot(ladder: Ladder, copy: Path) -> None:
    """Always SQLite, so that a backup can be restored anywhere."""
    if not database.is_sqlite(ladder.engine):
        with ladder.reading() as session:
            transfer.copy(session.connection(), database.connect(copy))
        return
    with (
        closing(sqlite3.connect(ladder.folder / database.FILE)) as source,
        closing(sqlite3.connect(copy)) as snapshot,
    ):
        source.backup(snapshot)


def restore(backup: Path, folder: Path) -> None:
    """Into a new or empty folder. Bots are built again when they next play."""
    remove_abandoned(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder}: it is not empty. Restore into a new folder.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with zipfile.ZipFile(backup) as files, scratch_folder(folder) as scratch:
            if not {database.FILE, settings.FILE} <= set(files.namelist()):
                raise zipfile.BadZipFile("it does not contain a ladder")
            files.extractall(scratch)
            (scratch / database.FILE).chmod(0o600)
            database.open_database(scratch / database.FILE).dispose()
            # The database comes last: until it is there, the folder is not a ladder.
            for path in sorted(scratch.iterdir(), key=lambda path: path.name == database.FILE):
                shutil.move(path, folder)
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInput(f"{backup}: {cause}. Give a file that `ladder backup` wrote.") from None
