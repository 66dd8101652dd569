"""Many games at once, for an author's own evaluation or training."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any, Self

from ryzykanci.rules.cards import STANDARD_DECK, Card, check_deck
from ryzykanci.rules.choices import MAX_SEATS, MIN_SEATS
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import Move
from ryzykanci.rules.state import ROUNDS, IllegalMove, State
from ryzykanci.rules.view import View
from ryzykanci.simulator import wasm, wire
from ryzykanci.simulator.policy import FEATURES, Policy, packed

MOST = 100_000
_PER_CALL = 512
"""The simulator's memory never shrinks, so it gets only this many worlds at a time."""

_SEATS = -1
_ARRAYS: dict[str, tuple[Any, ...]] = {
    "round": ("b",),
    "seat": ("b",),
    "turn_seat": ("b",),
    "intimidated": ("b",),
    "move_count": ("i",),
    "active": ("b", _SEATS),
    "threats": ("b", 12),
    "hands": ("b", _SEATS, 56),
    "treasures": ("b", _SEATS, 56),
    "discards": ("b", 56),
    "expeditions": ("b", _SEATS, 30),
    "deck": ("b", 63),
    "scores": ("i", _SEATS),
    "places": ("b", _SEATS),
    "win": ("f", _SEATS),
}
"""The type of each array's items, and the shape of one world's part."""


class Worlds:
    """Up to 100,000 games ("worlds") in the fast simulator, all with the same number of seats.

    Each has its own future random outcomes. Make them with `Bot.sample_worlds`, `Worlds.deal` or
    `Worlds.of`. A call that fails changes nothing.
    """

    seat_count: int
    _count: int
    _data: bytes

    def __init__(self, *_: object) -> None:
        raise TypeError("make worlds with Bot.sample_worlds, Worlds.deal or Worlds.of")

    @classmethod
    def _made(cls, seat_count: int, count: int, parts: Iterable[bytes | memoryview]) -> Self:
        worlds = cls.__new__(cls)
        worlds.seat_count, worlds._count, worlds._data = seat_count, count, b"".join(parts)
        return worlds

    @classmethod
    def sample(
        cls, knowledge: Knowledge, view: View, moves: Sequence[Move], count: int, random: Random
    ) -> Self:
        """Like `Bot.sample_worlds`, for use outside a bot."""
        sizes, sampler = _sizes(count), wire.sampler(knowledge, view, moves, random)
        parts = (wasm.call("sample", sampler, wire.seeds(random), wire.numbers(n)) for n in sizes)
        return cls._made(len(view.players), sum(sizes), parts)

    @classmethod
    def deal(
        cls, count: int, seat_count: int, seed: int = 0, cards: Sequence[Card] = STANDARD_DECK
    ) -> Self:
        """`count` new games. The deals differ from those that `State` makes from the same seed."""
        sizes, random, table = _sizes(count), Random(seed), table_of(seat_count, cards)
        parts = (wasm.call("deal", table, wire.numbers(n), wire.seeds(random, n)) for n in sizes)
        return cls._made(int(seat_count), sum(sizes), parts)

    @classmethod
    def of(cls, states: Sequence[State], seed: int = 0) -> Self:
        """Copies of these games, with new future random outcomes drawn from `seed`."""
        sizes, random = _sizes(len(states)), Random(seed)
        if not all(isinstance(state, State) for state in states):
            raise TypeError("Worlds.of takes a list of State objects")
        if len({state.seat_count for state in states}) > 1:
            raise ValueError("these games do not all have the same number of seats")
        each = (wire.state(state) + wire.seeds(random) for state in states)
        parts = (wasm.call("load", wire.numbers(n), *islice(each, n)) for n in sizes)
        return cls._made(states[0].seat_count, len(states), parts)

    def __len__(self) -> int:
        return self._count

    def copy(self) -> Self:
        """Independent copies of these games, with the same future random outcomes."""
        return self._made(self.seat_count, self._count, [self._data])

    def select(self, indices: Iterable[int]) -> Self:
        """Copies of the worlds with these indices, in this order. An index may be repeated."""
        last, size = self._count - 1, len(self._data) // self._count
        chosen = [wire.whole_number("an index", i, 0, last) for i in islice(indices, MOST + 1)]
        data = memoryview(self._data)
        parts = (data[index * size : (index + 1) * size] for index in chosen)
        return self._made(self.seat_count, sum(_sizes(len(chosen))), parts)

    def legal_moves(self) -> list[tuple[Move, ...]]:
        """The legal moves of each world. A finished world has none."""
        moves = iter(wire.read_moves(self._read("moves")))
        return [tuple(islice(moves, count)) for count in self.array("move_count")]

    def apply(self, moves: Move | Sequence[Move | int | None]) -> None:
        """Make one move in each world.

        Give a single move for all worlds, or a list with an entry for each: a move, an index into
        that world's legal moves, or None to leave that world as it is.
        """
        each = [moves] * self._count if isinstance(moves, Move) else moves
        if len(each) != self._count:
            raise ValueError(f"there are {self._count} worlds, and {len(each)} moves")
        entries = map(_entry, each)

        def arguments(count: int) -> bytes:
            part = b"".join(islice(entries, count))
            return wire.numbers(len(part)) + part

        try:
            self._data = self._map("apply", arguments)
        except ValueError as error:
            raise IllegalMove(str(error)) from None

    def step(self, policy: Policy = "simple") -> None:
        """The policy makes one move in each world that is not over."""
        weights = packed(policy)
        self._data = self._map("step", lambda _: weights)

    def play_out(self, policy: Policy = "simple", last_round: int = ROUNDS) -> None:
        """The policy makes everyone's moves until `last_round` is over."""
        how = packed(policy) + wire.numbers(wire.whole_number("last_round", last_round, 1, ROUNDS))
        self._data = self._map("play_out", lambda _: how)

    def array(self, name: str) -> "memoryview[Any]":
        """The array called `name`, such as "scores", with a row for each world.

        Read it with `[world, seat]`, `tolist()` or `numpy.asarray`.
        """
        if name not in _ARRAYS:
            raise ValueError(f"there is no array called {name!r}. There are: {', '.join(_ARRAYS)}")
        kind, *shape = _ARRAYS[name]
        shape = [self.seat_count if size == _SEATS else size for size in shape]
        array: memoryview[Any] = memoryview(self._read(name)).cast(kind, [self._count, *shape])
        return array

    def features(self) -> "memoryview[float]":
        """A row for each legal move of each world in turn, and a column for each of `FEATURES`."""
        flat = memoryview(self._read("features"))
        rows = len(flat) // (4 * len(FEATURES))
        return flat.cast("f", [rows, len(FEATURES)]) if rows else flat.cast("f")

    def _read(self, name: str) -> bytes:
        return self._map("read", lambda _: wire.numbers(len(name)) + name.encode())

    def _map(self, function: str, arguments: Callable[[int], bytes]) -> bytes:
        """Call `function` on each batch of worlds. `arguments(batch size)` goes before it."""
        return b"".join(wasm.call(function, arguments(n), batch) for n, batch in self._batches())

    def _batches(self) -> Iterator[tuple[int, memoryview]]:
        data, size = memoryview(self._data), len(self._data) // self._count
        for number, count in enumerate(_sizes(self._count)):
            yield count, data[number * _PER_CALL * size :][: count * size]


def table_of(seat_count: int, cards: Sequence[Card]) -> bytes:
    """What a new game needs, checked."""
    seat_count = wire.whole_number("seat_count", seat_count, MIN_SEATS, MAX_SEATS)
    check_deck(map(Card, cards))
    return wire.numbers(seat_count) + wire.lists(cards)


def _sizes(count: int) -> list[int]:
    count = wire.whole_number("the number of worlds", count, 1, MOST)
    return [min(_PER_CALL, count - done) for done in range(0, count, _PER_CALL)]


def _entry(move: Move | int | None) -> bytes:
    if move is None:
        return wire.numbers(0)
    if isinstance(move, Move):
        return wire.numbers(1) + wire.move(move)
    return wire.numbers(2, wire.whole_number("a move's index", move, 0, 2**31))
