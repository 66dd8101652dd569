"""Copying a whole ladder from one database to another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, func, inspect, select
from sqlalchemy.exc import DBAPIError

from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.files import write_whole
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import Base, Source
from ryzykanci_referee.ladder.ladder import Ladder

MOVED = "before-move.db"
_ROWS_AT_ONCE = 2000


@contextmanager
def new_database(engine: Engine) -> Iterator[Connection]:
    """The transaction that makes a ladder's tables. If it fails, the database is empty again."""
    try:
        with engine.connect() as connection:
            database.prepare_to_migrate(connection)
            with connection.execution_options(writing=True).begin():
                if inspect(connection).get_table_names():
                    raise BadInput(f"{database.name_of(engine)} is not empty. Give a new database.")
                database.upgrade(connection)
                yield connection
    except DBAPIError as error:
        cause = str(error.orig).split("\n")[0]
        raise database.outage(engine, error) or HostFault(
            f"{database.name_of(engine)} refused the ladder, and was left empty: {cause}"
        ) from None
    finally:
        engine.dispose()


def copy(source: Connection, target: Engine) -> None:
    with new_database(target) as connection:
        for table in Base.metadata.sorted_tables:
            at_once = 1 if table is Source.__table__ else _ROWS_AT_ONCE
            rows = source.execute(select(table), execution_options={"yield_per": at_once})
            for part in rows.mappings().partitions():
                connection.execute(table.insert(), [dict(row) for row in part])
            _advance_sequence(connection, table)


def _advance_sequence(connection: Connection, table: Table) -> None:
    """PostgreSQL does not advance a sequence for rows that are inserted with their ids."""
    if not database.is_sqlite(connection) and (column := table.autoincrement_column) is not None:
        counter = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(counter, func.max(column))))


def move(folder: Path, url: str | None) -> str:
    """Move ladder.db to `url`, or else to the configured database. Returns the new name."""
    path, written = folder / database.FILE, url or settings.configured_url(folder)
    if not path.is_file():
        raise BadInput(f"{folder}: there is no {database.FILE} to move. Check --ladder.")
    if not written:
        raise BadInput(f"Give the URL of the new database, or set {settings.DATABASE_VARIABLE}.")
    target = database.connect(database.postgres_url(written))
    ladder = Ladder(folder, place=path)
    with ladder.running(), ladder.writing() as session:
        copy(session.connection(), target)
        if url:
            text = settings.rewritten(folder, database=url.strip())
            write_whole(folder / settings.FILE, text.encode(), 0o600)
        for ending in ("", "-wal", "-shm"):
            Path(f"{path}{ending}").replace(folder / f"{MOVED}{ending}")
    return database.name_of(target)
