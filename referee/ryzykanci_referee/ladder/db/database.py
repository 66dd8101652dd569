"""Opening a ladder's database, SQLite or PostgreSQL, at this release's schema.

In both, a transaction reads from one snapshot. With the option `writing`, it is the only writer.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from ryzykanci.extras import how_to_install
from ryzykanci_referee.errors import BadInput, Failed, HostFault

FILE = "ladder.db"
MIGRATIONS = Path(__file__).parents[1] / "migrations"
_BUSY_SECONDS = 120
_SQLITE_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")  # The last: a quota.
_WRITER_LOCK = 0x72797A79
# By default, the client or the server would wait for hours if the other lost power.
_TIMEOUTS = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "tcp_user_timeout": "60000",
}
_BEGIN_WRITING = (
    "SET LOCAL tcp_keepalives_idle = 30; SET LOCAL tcp_keepalives_interval = 10; "
    f"SET LOCAL lock_timeout = '{_BUSY_SECONDS}s'; SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
)
_EXAMPLE = "postgresql://user@host/name"


class Outage(HostFault):
    """The database or a disk cannot be used now. It is safe to wait and try again."""


def postgres_url(written: str) -> URL:
    try:
        url = make_url(written.strip())
    except (ArgumentError, ValueError):
        url = URL.create("")
    if url.drivername.partition("+")[0] not in ("postgresql", "postgres"):
        raise BadInput(f"The database's URL cannot be read. It looks like {_EXAMPLE}")
    if find_spec("psycopg") is None:
        raise BadInput(f"PostgreSQL needs psycopg. {how_to_install('postgres')}")
    return url.set(drivername="postgresql+psycopg")


def name_of(engine: Engine) -> str:
    """For people, and so without a password."""
    url = engine.url
    if is_sqlite(engine):
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def is_sqlite(engine: Engine | Connection) -> bool:
    return engine.dialect.name == "sqlite"


def connect(place: Path | URL) -> Engine:
    return _sqlite(place) if isinstance(place, Path) else _postgres(place)


def _sqlite(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path.absolute())),
        connect_args={"timeout": _BUSY_SECONDS},
        pool_size=8,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # We begin transactions ourselves.
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")  # For deleted accounts.
        connection.execute("PRAGMA journal_size_limit = 67108864")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine


def _postgres(url: URL) -> Engine:
    engine = create_engine(
        url.set(query={**_TIMEOUTS, "client_encoding": "utf8", **url.query}),
        isolation_level="READ COMMITTED",
        connect_args={"prepare_threshold": None},  # Several statements cannot be prepared as one.
        pool_pre_ping=True,
        pool_size=8,
        max_overflow=56,  # A server takes 100 connections, unless it is told otherwise.
        pool_timeout=_BUSY_SECONDS,
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes no snapshot, because that would be from before it got the lock.
        if connection.get_execution_options().get("writing"):
            connection.exec_driver_sql(_BEGIN_WRITING)
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    return engine


def checkpoint(engine: Engine, seconds: float) -> None:
    """Empty SQLite's write-ahead log. Until then, its files still hold deleted rows.

    Writers wait meanwhile, so it gives up if a reader takes more than `seconds`.
    """
    if is_sqlite(engine):
        address = f"{Path(name_of(engine)).as_uri()}?mode=rw"
        with (
            suppress(sqlite3.OperationalError),
            closing(sqlite3.connect(address, timeout=seconds, uri=True)) as connection,
        ):
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def revisions() -> list[str]:
    """Oldest first. A migration's file name begins with its revision."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def open_database(place: Path | URL, is_running: Callable[[], bool] = lambda: False) -> Engine:
    """An older ladder is migrated, in one transaction. A newer one is refused, untouched."""
    engine = connect(place)
    try:
        if _revision(engine) != revisions()[-1]:
            if is_running():
                raise Failed(
                    f"An older release is running the ladder in {name_of(engine)}. Stop its "
                    "`serve` or `ladder run` first, because it cannot read a migrated ladder."
                )
            migrate(engine)
    except BaseException:
        engine.dispose()
        raise
    return engine


def _revision(engine: Engine) -> str:
    try:
        with engine.connect() as connection:
            if not (is_sqlite(engine) or holds_a_ladder(connection)):
                raise BadInput(
                    f"{name_of(engine)} has no ladder. Check the URL, or run `ladder init`."
                )
            revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    except DBAPIError as error:
        raise outage(engine, error) or BadInput(
            f"{name_of(engine)}: not a ladder's database ({error.orig}). Restore a backup."
        ) from None
    if revision not in revisions():
        raise BadInput(
            f"{name_of(engine)}: a newer release of ryzykanci wrote this (format {revision}), so "
            "it was left as it is. Upgrade ryzykanci."
        )
    return str(revision)


def holds_a_ladder(connection: Connection) -> bool:
    return inspect(connection).has_table("alembic_version")


def migrate(engine: Engine, revision: str = "head") -> None:
    with engine.connect() as connection:
        prepare_to_migrate(connection)
        with connection.execution_options(writing=True).begin():
            upgrade(connection, revision)
    engine.dispose()


def prepare_to_migrate(connection: Connection) -> None:
    """Neither pragma works in a transaction. SQLite alters a table by copying and dropping it."""
    if is_sqlite(connection):
        driver: Any = connection.connection.driver_connection
        driver.execute("PRAGMA journal_mode = WAL")
        driver.execute("PRAGMA foreign_keys = OFF")


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command  # Slow to load, and seldom needed.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def outage(engine: Engine, error: DBAPIError) -> Outage | None:
    """The error as an Outage, if it may go away by waiting."""
    if _is_full_disk(error):
        return Outage(f"The disk of {name_of(engine)} is full. Free some space.")
    cause = " ".join(str(error.orig).split("\n")[0].split()).rstrip(".")
    if is_sqlite(engine):
        busy = getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
        return Outage(f"Another program keeps {name_of(engine)} locked.") if busy else None
    if isinstance(error, OperationalError) or error.connection_invalidated:
        return Outage(f"The database {name_of(engine)} cannot be reached: {cause}.")
    return None


def _is_full_disk(error: DBAPIError) -> bool:
    return (
        getattr(error.orig, "sqlite_errorname", "") in _SQLITE_FULL
        or getattr(error.orig, "sqlstate", "") == "53100"
    )
