"""The rules' objects as the simulator reads them. `sdk/wasm/src/wire.rs` is the other side."""

import struct
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from operator import index
from random import Random
from typing import get_args

from ryzykanci.rules.cards import Card
from ryzykanci.rules.knowledge import Knowledge, for_sampling
from ryzykanci.rules.moves import Move
from ryzykanci.rules.state import IllegalMove, State
from ryzykanci.rules.view import Player, View
from ryzykanci.simulator.tables import checked_piles

_KINDS = get_args(Move)
_MOVE = struct.Struct("<4I")


def whole_number(name: str, value: int, least: int, most: int | None = None) -> int:
    """An argument, checked."""
    try:
        value = index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if value < least or (most is not None and value > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be {allowed}, not {value}")
    return value


def numbers(*values: int) -> bytes:
    return array("I", values).tobytes()


def floats(values: Sequence[float]) -> bytes:
    return numbers(len(values)) + array("f", values).tobytes()


def lists(*piles: Sequence[int]) -> bytes:
    flat = array("I")
    for pile in piles:
        flat.append(len(pile))
        flat.extend(pile)
    return flat.tobytes()


def seeds(random: Random, count: int = 1) -> bytes:
    return random.randbytes(8 * count)


def move(chosen: Move) -> bytes:
    if not isinstance(chosen, Move):
        raise TypeError(f"{chosen!r} is not a move")
    return _move(chosen)


@cache
def _move(chosen: Move) -> bytes:
    fields = list(vars(chosen).values())
    if any(field is Card.HIDDEN or not 0 <= field < 2**32 for field in fields):
        raise IllegalMove(f"cannot {chosen}: that is never legal")
    return _MOVE.pack(_KINDS.index(type(chosen)) + 1, *(*fields, 0, 0)[:3])


def read_moves(data: bytes | memoryview) -> list[Move]:
    return list(map(_read_move, _MOVE.iter_unpack(data)))


@cache
def _read_move(fields: tuple[int, ...]) -> Move:
    kind = _KINDS[fields[0] - 1]
    made: Move = kind(*fields[1 : 1 + len(kind.__match_args__)])
    return made


def state(game: State) -> bytes:
    piles = checked_piles(game)
    return b"".join(
        [
            numbers(game.seat_count, game.round, game.seat, game.turn_seat, game.intimidated or 0),
            lists(game.active, game.forfeited),
            lists(game.threats, game.faced_threats, game.discarded_threats, *piles),
            _counted(map(move, game.legal_moves)),
        ]
    )


def sampler(knowledge: Knowledge, view: View, moves: Sequence[Move], random: Random) -> bytes:
    """A decision with what its seat knows. The seed for the samples must follow."""
    if not isinstance(view, View):
        raise TypeError(f"{view!r} is not a view")
    if not all(isinstance(player, Player) for player in view.players):
        raise TypeError("one of this view's players is not a Player")
    if not moves:
        raise ValueError("there are no moves to try")
    table, layouts = for_sampling(knowledge, view, moves, random)
    tried = _counted(map(move, moves))
    for illegal in (m for m in moves if m not in table.legal_moves):
        raise IllegalMove(f"cannot {illegal}: that is not legal now")
    total = sum(layouts.values())
    packed = (
        numbers(len(hands)) + lists(*hands, deck) + numbers(len(bags)) + lists(*bags)
        for hands, deck, bags in layouts
    )
    return state(table) + tried + _counted(packed) + floats([w / total for w in layouts.values()])


def _counted(things: Iterable[bytes]) -> bytes:
    parts = list(things)
    return numbers(len(parts)) + b"".join(parts)
