"""Everything that is left to luck."""

import hashlib
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

from ryzykanci.rules.cards import Card
from ryzykanci.rules.threats import Threat

if TYPE_CHECKING:
    from ryzykanci.rules.state import State

T = TypeVar("T")


class Chance(Protocol):
    """Decides a game's random outcomes. Copies of a state share one, so it must be immutable."""

    def shuffle(self, state: "State", cards: Sequence[Card]) -> list[Card]:
        """The order, top first, in which `cards` go under the deck before this round's deal."""

    def draw_threats(self, state: "State", threats: Sequence[Threat], count: int) -> list[Threat]:
        """Which `count` of `threats` are opened in this round."""

    def sandstorm(self, state: "State", expedition: Sequence[Card]) -> list[Card]:
        """The two cards that the player in turn loses."""


def derive(seed: int, *labels: object) -> int:
    """A 128-bit seed for one purpose, which reveals neither `seed` nor its other uses."""
    key = hashlib.blake2b(b"%x" % seed).digest()
    message = "/".join(map(str, labels)).encode()
    return int.from_bytes(hashlib.blake2b(message, key=key, digest_size=16).digest())


class Deal:
    """The random outcomes of one seed, the same on every version of Python.

    Each outcome has its own random stream, so games on one deal stay alike as long as possible.
    """

    def __init__(self, seed: int) -> None:
        self._key = derive(seed, "chance").to_bytes(16)

    def shuffle(self, state: "State", cards: Sequence[Card]) -> list[Card]:
        return self._shuffled(cards, b"cards %d" % state.round)

    def draw_threats(self, state: "State", threats: Sequence[Threat], count: int) -> list[Threat]:
        return self._shuffled(threats, b"threats %d" % state.round)[:count]

    def sandstorm(self, state: "State", expedition: Sequence[Card]) -> list[Card]:
        return self._shuffled(expedition, b"sandstorm %d %d" % (state.round, state.turn_seat))[:2]

    def _shuffled(self, things: Sequence[T], label: bytes) -> list[T]:
        size = len(things)
        lots = struct.unpack(f">{size}Q", hashlib.shake_128(self._key + label).digest(8 * size))
        return [things[i] for i in sorted(range(size), key=lots.__getitem__)]
