"""Making a new ladder."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from ryzykanci_bots import QUICK
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.bots.yardsticks import activate_bundled
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import Bot
from ryzykanci_referee.ladder.ladder import is_ladder, set_fact
from ryzykanci_referee.ladder.maintenance.transfer import new_database


def create_ladder(folder: Path) -> None:
    """With the quick bundled bots as yardsticks. A ladder.toml that is there already is kept."""
    if is_ladder(folder):
        raise BadInput(f"{folder}: there is a ladder here already. Give a new folder.")
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not any((folder / name).exists() for name in (settings.FILE, settings.LAST_GOOD)):
                (folder / settings.FILE).write_text(settings.template(), "utf-8")
            unfinished = stack.enter_context(scratch_folder(folder)) / database.FILE
            unfinished.touch(0o600)
        except OSError as error:
            raise BadInput(
                f"{folder}: {error.strerror}. Give a folder that you can write to."
            ) from None
        rating = settings.SettingsFile(folder).settings.rating
        if url := settings.configured_url(folder):
            enter_yardsticks(database.connect(database.postgres_url(url)), rating)
        else:
            enter_yardsticks(database.connect(unfinished), rating)
            unfinished.rename(folder / database.FILE)


def enter_yardsticks(engine: Engine, rating: str, names: Sequence[str] = QUICK) -> None:
    """Into an empty database."""
    with new_database(engine) as connection, Session(connection) as session:
        set_fact(session, "rating", rating)
        for name in names:
            activate_bundled(session, Bot(name=name))
