"""A ladder of four `random` bots, timed with the storing and rating of its games."""

import tempfile
import time
from pathlib import Path

from sqlalchemy import select

from ryzykanci import Moved
from ryzykanci.decoding import decode_replay
from ryzykanci_referee.bench.trials import SEATS, Timing
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import StoredGame
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance.create import enter_yardsticks
from ryzykanci_referee.ladder.play.matchmaking import MAX_DEALS, NEW_GAMES
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.results.standings import active_versions
from ryzykanci_referee.replays.files import unpack


def ladder_games(parent: Path, games: int, sandboxed: bool) -> Timing:
    """Runs one job at a time. The bots do not count as new, so matches have their full length."""
    with tempfile.TemporaryDirectory(dir=parent) as name:
        folder = Path(name)
        (folder / settings.FILE).write_text("min_free_mb = 0")
        engine = database.connect(folder / database.FILE)
        enter_yardsticks(engine, settings.Settings.rating, ["random"] * SEATS)
        engine.dispose()
        ladder = Ladder(folder, sandboxed, folder / database.FILE)
        with ladder.writing() as session:
            for version in active_versions(session):
                version.games = MAX_DEALS * NEW_GAMES
        started = time.perf_counter()
        with LocalExecutor(1, LadderBuilds(ladder)) as executor:
            Runner(ladder, Pairing(games), executor, 1, lambda _: None, lambda: False, False).run()
        seconds = time.perf_counter() - started
        with ladder.reading() as session:
            decisions = [
                _decisions(replay) for replay in session.scalars(select(StoredGame.replay))
            ]
        ladder.engine.dispose()
    return Timing(seconds, sum(decisions), len(decisions))


def _decisions(packed: bytes) -> int:
    replay = decode_replay(unpack(packed))
    state, asked = replay.opening(), 0
    for event in replay.events:
        if isinstance(event, Moved):
            asked += len(state.legal_moves) > 1
            state.apply(event.move)
    return asked
