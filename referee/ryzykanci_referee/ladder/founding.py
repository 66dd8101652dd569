"""Making a new ladder."""

import os
from pathlib import Path

import ryzykanci_bots
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.bots.upload import pack
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder import database, settings
from ryzykanci_referee.ladder.models import Bot, Source, Version
from ryzykanci_referee.ladder.store import Ladder, set_fact


def found_ladder(folder: Path) -> None:
    """With the quick bundled bots as yardsticks. A ladder.toml that is there already is kept."""
    if (folder / database.FILE).exists():
        raise BadInput(f"{folder}: there is a ladder here already. Give a new folder.")
    unfinished = folder / f"{database.FILE}.{os.getpid()}.new"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (folder / settings.FILE).exists():
            (folder / settings.FILE).write_text(settings.template(), "utf-8")
        unfinished.touch(0o600)
    except OSError as error:
        raise BadInput(
            f"{folder}: {error.strerror}. Give a folder that you can write to."
        ) from None
    engine = database.connect(unfinished)
    try:
        database.migrate(engine)
        _enter_yardsticks(Ladder(folder, engine=engine))
        engine.dispose()
        unfinished.rename(folder / database.FILE)
    finally:
        engine.dispose()
        unfinished.unlink(missing_ok=True)


def _enter_yardsticks(ladder: Ladder) -> None:
    with ladder.writing() as session:
        set_fact(session, "rating", ladder.settings.rating)
        for name in ryzykanci_bots.QUICK:
            path = bundled_source(name)
            upload, now = pack(path, Limits()), settings.now()
            session.add(Source(digest=upload.digest, archive=upload.archive))
            session.flush()
            bot = Bot(name=name, chosen_at=now)
            session.add(
                Version(
                    bot=bot,
                    number=1,
                    digest=upload.digest,
                    language="Python",
                    received_at=now,
                    active=True,
                )
            )
