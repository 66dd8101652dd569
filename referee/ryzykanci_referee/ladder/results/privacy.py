"""Removing from replays what only a bot's owner may read, and the names of deleted owners."""

import zlib
from collections.abc import Collection, Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload, undefer

from ryzykanci.v1 import game_pb2
from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.ladder.db.models import StoredGame, StoredSeat, Version
from ryzykanci_referee.ladder.ladder import Ladder, fact, set_fact
from ryzykanci_referee.replays.files import unpack

TO_ERASE = "erasing"
"""The fact that lists the versions whose replays may still hold a name."""
_GAMES_AT_ONCE = 500


def redacted(packed: bytes, names: Mapping[int, str], seats: Collection[int]) -> game_pb2.Replay:
    """A stored replay with these names by seat, and no notes or fault details of `seats`."""
    replay = unpack(packed)
    replay.players[:] = unique_names(
        [names.get(seat, name) for seat, name in enumerate(replay.players)]
    )
    for event in replay.events:
        if event.moved.note and event.moved.seat in seats:
            event.moved.note = ""
        elif event.forfeited.detail and event.forfeited.seat in seats:
            event.forfeited.detail = ""
    return replay


def without_owners(packed: bytes, names: Mapping[int, str]) -> bytes:
    """A packed replay in which these seats have new names, and no notes or fault details."""
    return zlib.compress(redacted(packed, names, names).SerializeToString()) if names else packed


def finish_erasing(ladder: Ladder) -> None:
    """Erase deleted owners from the stored replays. After a crash, call it again.

    It uses short transactions, so that the ladder keeps playing.
    """
    with ladder.reading() as session:
        version_ids = fact(session, TO_ERASE, [])
    for version_id in version_ids:
        last: int | None = 0
        while last is not None:
            with ladder.writing() as session:
                last = _erase_replays(session, session.get_one(Version, version_id), last)
        with ladder.writing() as session:
            left = [other for other in fact(session, TO_ERASE) if other != version_id]
            set_fact(session, TO_ERASE, left)


def _erase_replays(session: Session, version: Version, after: int) -> int | None:
    """One batch of the games whose id is above `after`. Returns the last id, or None if done."""
    query = (
        select(StoredGame)
        .join(StoredSeat, StoredSeat.game_id == StoredGame.id)
        .where(StoredSeat.version_id == version.id, StoredSeat.game_id > after)
        .order_by(StoredSeat.game_id)
        .options(undefer(StoredGame.replay), selectinload(StoredGame.seats))
    )
    last = None
    for game in session.scalars(query.limit(_GAMES_AT_ONCE)):
        seats = [seat.seat for seat in game.seats if seat.version_id == version.id]
        game.replay = without_owners(game.replay, dict.fromkeys(seats, version.bot.label))
        last = game.id
    return last
