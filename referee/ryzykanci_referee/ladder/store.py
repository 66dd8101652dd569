"""A ladder's folder: its settings, its database and its locks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ryzykanci_referee.bots.limits import MB, Sandbox
from ryzykanci_referee.errors import BadInput, Failed, HostFault
from ryzykanci_referee.ladder import database
from ryzykanci_referee.ladder.models import Fact
from ryzykanci_referee.ladder.settings import read_settings


class DiskFull(HostFault):
    pass


class Ladder:
    def __init__(self, folder: Path, sandboxed: bool = True, engine: Engine | None = None) -> None:
        if engine is None and not (folder / database.FILE).is_file():
            raise BadInput(
                f"{folder}: there is no ladder here. Check --ladder, or run `ladder init`."
            )
        self.folder = folder.absolute()
        self.sandboxed = sandboxed
        self.engine = engine or database.open_database(folder / database.FILE)
        self.settings = read_settings(folder)

    @property
    def sandbox(self) -> Sandbox | None:
        limits, toolchains = self.settings.limits, self.settings.toolchains
        return Sandbox(limits, toolchains, (self.folder,)) if self.sandboxed else None

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction, beside which nobody else writes."""
        engine = self.engine.execution_options(writing=True)
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                yield session
        except DBAPIError as error:
            if database.is_full_disk(error):
                raise DiskFull(f"The disk of {self.folder} is full. Free some room.") from None
            raise

    def check_room(self) -> None:
        free_mb, needed = shutil.disk_usage(self.folder).free // MB, self.settings.min_free_mb
        if free_mb < needed:
            raise DiskFull(
                f"The disk of {self.folder} is full: {free_mb:,} MB are free, and min_free_mb is "
                f"{needed:,}. Free some room."
            )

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
