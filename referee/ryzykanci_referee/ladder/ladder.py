"""A ladder's folder: its settings, its database and its locks."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.process.temp_dirs import remove_abandoned, scratch_folder
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.db import database, disks
from ryzykanci_referee.ladder.db.models import Fact
from ryzykanci_referee.ladder.settings import (
    DATABASE_VARIABLE,
    Settings,
    SettingsFile,
    configured_url,
)

_SCRATCH_LINK = "scratch-link-"


def is_ladder(folder: Path) -> bool:
    """Whether `init` has been run. A database that cannot be asked counts as a ladder's."""
    if (folder / database.FILE).exists():
        return True
    if not (url := configured_url(folder)):
        return False
    engine = database.connect(database.postgres_url(url))
    try:
        with engine.connect() as connection:
            return database.holds_a_ladder(connection)
    except DBAPIError:
        return True
    finally:
        engine.dispose()


def _database_of(folder: Path) -> Path | URL:
    path, url = folder / database.FILE, configured_url(folder)
    if url and path.exists():
        raise BadInput(
            f"{folder}: it has a {database.FILE}, and {DATABASE_VARIABLE} or {settings.FILE} names "
            "another database. Remove that setting, or run `ladder move`."
        )
    if not (folder / settings.FILE if url else path).is_file():
        if (folder / settings.LAST_GOOD).exists():
            SettingsFile(folder)  # It says so if the database's URL was lost.
        raise BadInput(f"{folder}: there is no ladder here. Check --ladder, or run `ladder init`.")
    return database.postgres_url(url) if url else path


class Ladder:
    def __init__(self, folder: Path, sandboxed: bool = True, place: Path | None = None) -> None:
        """`place` is a database to open instead of the configured one."""
        self.folder = folder.absolute()
        self.sandboxed = sandboxed
        self.engine = database.open_database(place or _database_of(folder), self.is_running)
        self.settings_file = SettingsFile(self.folder)

    @property
    def settings(self) -> Settings:
        return self.settings_file.settings

    @property
    def sandbox(self) -> Sandbox | None:
        limits, toolchains = self.settings.limits, self.settings.toolchains
        return Sandbox(limits, toolchains, (self.folder,)) if self.sandboxed else None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._naming_outages(), Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction. Other writers wait until it ends."""
        engine = self.engine.execution_options(writing=True)
        with (
            self._naming_outages(),
            Session(engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            session.connection()
            if database.is_sqlite(engine) and not os.path.exists(database.name_of(engine)):
                raise Failed(f"The database of {self.folder} was moved just now. Try again.")
            yield session

    @contextmanager
    def _naming_outages(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if outage := database.outage(self.engine, error):
                raise outage from None
            raise

    def check_room(self) -> None:
        """Raises Outage if the ladder's disk or the temporary folder's is full."""
        disks.check_room(self.folder, self.settings.min_free_mb)

    def naming_full_disks(self) -> AbstractContextManager[None]:
        """Inside it, a failure that comes from a full disk is an Outage."""
        return disks.naming_full_disks(self.folder, self.settings.min_free_mb)

    @contextmanager
    def scratch_folder_in(self, parent: Path) -> Iterator[Path]:
        """For a folder outside the ladder's. A link to it lets `remove_leftovers` find it."""
        remove_abandoned(parent)
        with scratch_folder(parent.absolute()) as folder:
            link = self.folder / f"{_SCRATCH_LINK}{folder.name}"
            with suppress(OSError):  # A ladder whose disk is full can still be backed up.
                link.symlink_to(folder)
            try:
                yield folder
            finally:
                with suppress(OSError):
                    link.unlink()

    def remove_leftovers(self) -> None:
        """The scratch folders of killed processes."""
        for link in self.folder.glob(f"{_SCRATCH_LINK}*"):
            with suppress(FileNotFoundError):
                remove_abandoned(link.readlink().parent)
                if not link.exists():
                    link.unlink()
        remove_abandoned(self.folder)
        with suppress(FileNotFoundError):
            remove_abandoned(Path(tempfile.gettempdir()))

    def try_lock(self, name: str, seconds: float = 0) -> BaseFileLock | None:
        """A lock that ends with its process, however that ends. None if another holds it."""
        (self.folder / "locks").mkdir(exist_ok=True)
        lock = FileLock(self.folder / "locks" / name, thread_local=False)
        try:
            lock.acquire(seconds)
        except Timeout:
            return None
        return lock

    @contextmanager
    def running(self) -> Iterator[None]:
        """Only one process plays a ladder's rated games."""
        lock = self.try_lock("run", seconds=1)
        if lock is None:
            raise Failed(f"The ladder in {self.folder} is running already. Stop that run first.")
        try:
            yield
        finally:
            database.checkpoint(self.engine, seconds=1)  # So that a copy of the file is whole.
            lock.release()

    def is_running(self) -> bool:
        if lock := self.try_lock("run"):
            lock.release()
        return lock is None


def fact(session: Session, name: str, default: Any = None) -> Any:
    row = session.get(Fact, name)
    return default if row is None else row.value


def set_fact(session: Session, name: str, value: Any) -> None:
    session.merge(Fact(name=name, value=value))


def remember_address(session: Session, address: str) -> None:
    set_fact(session, "address", address)


def site_address(session: Session, settings: Settings, given: str) -> str:
    """For a command's links: `given`, or the `url` setting, or where the site last listened."""
    return (
        given.rstrip("/") or settings.url or str(fact(session, "address", "http://127.0.0.1:8000"))
    )
