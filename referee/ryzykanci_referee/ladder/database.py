"""Opening a ladder's database, at this release's schema."""

import errno
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, text
from sqlalchemy.exc import DBAPIError

from ryzykanci_referee.errors import BadInput

FILE = "ladder.db"
MIGRATIONS = Path(__file__).with_name("migrations")
_BUSY_SECONDS = 120


def connect(path: Path) -> Engine:
    """Transactions read from one snapshot. With the option `writing`, they lock at once."""
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _BUSY_SECONDS},
        pool_size=8,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # We begin transactions ourselves.
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA journal_size_limit = 67108864")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine


def revisions() -> list[str]:
    """Oldest first. A migration's file name begins with its revision."""
    return sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def open_database(path: Path) -> Engine:
    """An older ladder is migrated, in one transaction. A newer one is refused, untouched."""
    engine = connect(path)
    try:
        with engine.connect() as connection:
            revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    except DBAPIError as error:
        engine.dispose()
        raise BadInput(
            f"{path}: not a ladder's database ({error.orig}). Restore a backup."
        ) from None
    if revision not in revisions():
        engine.dispose()
        raise BadInput(
            f"{path}: a newer release of ryzykanci wrote this (format {revision}), so it was left "
            "as it is. Upgrade ryzykanci."
        )
    if revision != revisions()[-1]:
        migrate(engine)
    return engine


def migrate(engine: Engine, revision: str = "head") -> None:
    from alembic import command  # Slow to load, and seldom needed.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.connect() as connection:
        # Neither pragma works in a transaction. SQLite alters a table by copying and dropping it.
        driver: Any = connection.connection.driver_connection
        driver.execute("PRAGMA journal_mode = WAL")
        driver.execute("PRAGMA foreign_keys = OFF")
        with connection.execution_options(writing=True).begin():
            config.attributes["connection"] = connection
            command.upgrade(config, revision)
    engine.dispose()


def is_full_disk(error: BaseException) -> bool:
    cause = getattr(error, "orig", error)
    full = getattr(cause, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
    return full or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
