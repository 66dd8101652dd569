"""`ladder verify`: every game against the rules, and every rating and total worked out again."""

import hashlib
import math
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from google.protobuf.message import DecodeError
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from ryzykanci import Forfeited
from ryzykanci.decoding import decode_replay
from ryzykanci_referee.bots.packaging.upload import digest_of
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.db.models import (
    Finals,
    Kind,
    Rated,
    RatingPoint,
    Source,
    StoredGame,
    StoredMatch,
    Version,
)
from ryzykanci_referee.ladder.results import ratings
from ryzykanci_referee.ladder.results.ratings import Games
from ryzykanci_referee.ladder.results.totals import Totals, add_game, totals_of
from ryzykanci_referee.rating.standings import Standings
from ryzykanci_referee.replays.files import unpack


def problems(
    session: Session, on_games: Callable[[int], None] = lambda games: None
) -> Iterator[str]:
    """All that is wrong, in one snapshot, so the ladder may be running."""
    if database.is_sqlite(session.connection()) and (
        (message := session.scalar(text("PRAGMA quick_check"))) != "ok"
    ):
        yield f"The database is damaged: {message}"
        return
    yield from _sources(session)
    standings, games_seen, matches_seen, points_seen = ratings.new_standings(session), 0, 0, 0
    versions = {version.id: version for version in session.scalars(select(Version))}
    totals: dict[int, Totals] = defaultdict(Totals)
    originals: dict[bytes, int] = {}
    for match_id, games in ratings.stored_matches(session):
        match, replays = session.get_one(StoredMatch, match_id), _replays(session, match_id)
        yield from _match(match, replays, games, versions, totals)
        # Every match has new deals, so equal replays are a copy, with or without a key.
        digest = hashlib.sha256(b"".join(replays.values())).digest()
        if (original := originals.setdefault(digest, match_id)) != match_id:
            yield f"Match {match_id} is a copy of match {original}."
        if match.kind == Kind.LADDER:
            ratings.rate_games(standings, games)
            for point in ratings.rating_points(standings, match_id, games):
                points_seen += 1
                stored = session.get(RatingPoint, (point["version_id"], match_id))
                if not (stored and all(_same(getattr(stored, key), point[key]) for key in point)):
                    yield f"Match {match_id}: the rating history is wrong."
        games_seen, matches_seen = games_seen + len(games), matches_seen + 1
        on_games(games_seen)
    for table, seen in (
        (StoredMatch, matches_seen),
        (StoredGame, games_seen),
        (RatingPoint, points_seen),
    ):
        if (stored_rows := session.scalar(select(func.count()).select_from(table))) != seen:
            yield f"{table.__tablename__} has {stored_rows} rows, but the games account for {seen}."
    yield from _standings("the ladder", standings, versions, versions)
    for version in versions.values():
        if totals_of(session, version.id) != totals[version.id]:
            yield f"{version.bot.label} version {version.number}: its page's totals are wrong."
    for finals in session.scalars(select(Finals)):
        entries = {entry.version_id: entry for entry in finals.entries}
        yield from _standings(
            "the finals", ratings.finals_standings(session, finals), entries, versions
        )


def _sources(session: Session) -> Iterator[str]:
    query = select(Source.digest, Source.archive).execution_options(yield_per=1)
    for digest, archive in session.execute(query):
        try:
            whole = digest_of(archive) == digest
        except (zipfile.BadZipFile, zlib.error):
            whole = False
        if not whole:
            yield f"The sources {digest[:12]} do not match their digest."


def _replays(session: Session, match_id: int) -> dict[int, bytes]:
    """By game id, in order."""
    query = select(StoredGame.id, StoredGame.replay).filter_by(match_id=match_id)
    return {game.id: game.replay for game in session.execute(query.order_by(StoredGame.id))}


def _match(
    match: StoredMatch,
    replays: Mapping[int, bytes],
    games: Games,
    versions: Mapping[int, Version],
    totals: Mapping[int, Totals],
) -> Iterator[str]:
    """A correct ladder game is added to `totals`."""
    if not len(games) == len(replays) == match.deals * match.seats:
        yield f"Match {match.id} has {len(games)} of its {match.deals * match.seats} games."
        return
    for (game_id, packed), stored in zip(replays.items(), games, strict=True):
        try:
            replay = decode_replay(message := unpack(packed))
            replay.verify()
        except (ValueError, DecodeError, zlib.error) as error:
            yield f"Game {game_id}: {error}."
            continue
        faults = {e.seat: e.fault for e in replay.events if isinstance(e, Forfeited)}
        played = [
            (own.place, replay.result.winner == seat, own.score, faults.get(seat))
            for seat, own in enumerate(replay.result.seats)
        ]
        if played != [tuple(seat[1:]) for seat in stored]:
            yield f"Game {game_id}: the stored result differs from the replay's."
        elif any(seat.version_id not in versions for seat in stored):
            yield f"Game {game_id}: one of its versions is missing."
        elif match.kind == Kind.LADDER:
            add_game(totals, [versions[seat.version_id] for seat in stored], message)
        if list(replay.cards) != sorted(match.conditions.settings["cards"]):
            yield f"Game {game_id}: its cards differ from the deck in its settings."


def _standings(
    where: str,
    standings: Standings[int],
    rows: Mapping[int, Rated],
    versions: Mapping[int, Version],
) -> Iterator[str]:
    for version_id, row in rows.items():
        stored, right = ratings.standing_of(row).as_json(0), standings.by_key[version_id].as_json(0)
        for key in ("games", "wins", "forfeits", "mean_score", "mu", "sigma"):
            if not _same(stored[key], right[key]):
                version = versions[version_id]
                yield (
                    f"{version.bot.label} version {version.number} in {where}: {key} is "
                    f"{stored[key]}, but the games give {right[key]}."
                )


def _same(a: Any, b: Any) -> bool:
    """Another machine's mathematics library may round differently."""
    return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
