"""Taking out of a replay what only a bot's owner may read."""

import zlib
from collections.abc import Collection, Mapping

from ryzykanci.v1 import game_pb2
from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.replays.files import unpack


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
    """To be stored, with nothing left of those who held these seats."""
    return zlib.compress(redacted(packed, names, names).SerializeToString()) if names else packed
