"""Standings and storing a match, with 1,000 and 1,000,000 games stored. It needs 4 GB of disk."""

import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

from sqlalchemy import text

from ryzykanci_bots import QUICK
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db.models import Bot, Owner, Version
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance.create import create_ladder
from ryzykanci_referee.ladder.planned_match import Entrant, PlannedMatch
from ryzykanci_referee.ladder.play.matches import play_planned
from ryzykanci_referee.ladder.play.matchmaking import MAX_DEALS
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.results.standings import active_versions, games_stored, ladder_rows
from ryzykanci_referee.ladder.results.storing import store_match
from ryzykanci_referee.match.match import MatchResult

BOTS, DEALS, SEATS, REPEATS = 200, 2, 4, 60
_GAMES = DEALS * SEATS
_COPIES = (
    "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < :more)"
)


def filled_ladder(folder: Path, games: int) -> tuple[Ladder, PlannedMatch, MatchResult]:
    """200 bots, and one real match stored over and over under other bots' names."""
    create_ladder(folder)
    ladder = Ladder(folder, sandboxed=False)
    with ladder.writing() as session:
        model = active_versions(session)[0]
        for n in range(BOTS - len(QUICK)):
            bot = Bot(
                owner=Owner(name=f"owner {n}", key=f"owner {n}"),
                name=f"bot {n}",
                chosen_at=model.received_at,
            )
            own = {
                key: getattr(model, key) for key in ("digest", "language", "received_at", "number")
            }
            session.add(Version(bot=bot, active=True, **own))
        session.flush()
        planned = PlannedMatch(
            tuple(map(Entrant.of, active_versions(session)[:SEATS])), DEALS, ladder.settings
        )
    with LocalExecutor(1, LadderBuilds(ladder)) as executor:
        result = play_planned(ladder, planned, executor)
    with ladder.writing() as session:
        store_match(session, planned, result, sandboxed=False)
        other = f"1 + (version_id + n * 7) % {BOTS}"
        for table, columns, rows in (
            (
                "matches",
                "id, kind, played_at, seats, deals, conditions_id",
                "id + n, kind, played_at, seats, deals, conditions_id",
            ),
            ("games", "id, match_id, replay", f"id + n * {_GAMES}, match_id + n, replay"),
            (
                "seats",
                "game_id, seat, version_id, place, won, score",
                f"game_id + n * {_GAMES}, seat, {other}, place, won, score",
            ),
            (
                "rating_history",
                "version_id, match_id, mu, sigma, games",
                f"{other}, match_id + n, mu, sigma, games",
            ),
        ):
            select = f"SELECT {rows} FROM copies CROSS JOIN {table}"
            copy = f"{_COPIES} INSERT INTO {table} ({columns}) {select}"
            session.execute(text(copy), {"more": games // _GAMES - 1})
    return ladder, planned, result


def standings(ladder: Ladder, *_: object) -> None:
    with ladder.reading() as session:
        games_stored(session)
        [row.as_json() for row in ladder_rows(session)]


def storing(ladder: Ladder, planned: PlannedMatch, result: MatchResult) -> None:
    ids = Random().sample(range(1, BOTS + 1), SEATS)
    entrants = tuple(replace(e, version_id=i) for e, i in zip(planned.entrants, ids, strict=True))
    with ladder.writing() as session:
        store_match(session, replace(planned, entrants=entrants), result, sandboxed=False)


def milliseconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def pairing(ladder: Ladder, *_: object) -> None:
    with ladder.reading() as session:
        Pairing().next(session, ladder.settings, [])


def longest_match() -> None:
    """What the ladder's one thread spends on it."""
    with tempfile.TemporaryDirectory() as folder:
        ladder, planned, _ = filled_ladder(Path(folder), 1000)
        planned = replace(planned, deals=MAX_DEALS)
        with LocalExecutor(1, LadderBuilds(ladder)) as executor:
            result = play_planned(ladder, planned, executor)
        for work in (pairing, storing):
            runs = [milliseconds(partial(work, ladder, planned, result)) for _ in range(20)]
            print(f"{work.__name__}, for {planned.games} games: {statistics.median(runs):.0f} ms")


def main() -> None:
    longest_match()
    with tempfile.TemporaryDirectory() as folder:
        ladders = [filled_ladder(Path(folder, str(games)), games) for games in (1000, 1_000_000)]
        for work in (standings, storing):
            runs = [
                [milliseconds(partial(work, *each)) for each in ladders] for _ in range(REPEATS)
            ]
            small, large = map(statistics.median, zip(*runs, strict=True))
            print(
                f"{work.__name__}: {small:.1f} ms with 1,000 games, "
                f"{large:.1f} ms with 1,000,000, ratio {large / small:.2f}"
            )
        print(f"{Path(folder, '1000000/ladder.db').stat().st_size / 1e6:,.0f} bytes for each game")


if __name__ == "__main__":
    main()
