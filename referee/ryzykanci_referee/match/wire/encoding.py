"""From the rules' objects to protobuf's wire format.

It is written by hand because building messages through the protobuf API would be most of the
referee's work. Nearly every number in the game is below 128, and so is its own one-byte varint.
The tests decode all of it with the generated code.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache
from typing import get_args

from ryzykanci import (
    Card,
    CardDrawn,
    Event,
    ExpeditionEnded,
    Forfeited,
    GameResult,
    HandReceived,
    Move,
    Moved,
    RoundStarted,
    State,
    Stuck,
)

_MOVE_KINDS = get_args(Move)
"""In the order of the Move message's fields. Each kind's own fields are in that order too."""


def varint(value: int) -> bytes:
    return _SHORT[value] if value < 2048 else _varint(value)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)


_SHORT = [_varint(value) for value in range(2048)]


def number(field: int, value: int) -> bytes:
    return _SHORT[field << 3] + varint(value)


def sized(data: bytes) -> bytes:
    size = len(data)
    return (_SHORT[size] if size < 2048 else _varint(size)) + data


def nested(field: int, data: bytes) -> bytes:
    """A message, a string or a packed list."""
    return _SHORT[field << 3 | 2] + sized(data)


def repeated(field: int, items: Sequence[bytes]) -> bytes:
    """Items that are `sized` already."""
    tag = _SHORT[field << 3 | 2]
    return tag + tag.join(items) if items else b""


def _numbers(values: Iterable[int]) -> bytes:
    return b"".join([_SHORT[field << 3] + varint(value) for field, value in enumerate(values, 1)])


def encode_move(move: Move) -> bytes:
    values = [getattr(move, field.name) for field in fields(move)]
    return nested(_MOVE_KINDS.index(type(move)) + 1, _numbers(values))


def encode_event(event: Event) -> bytes:
    match event:
        case ExpeditionEnded():
            lost, banked = bytes(event.lost), bytes(event.banked)
            size, parts = 6 + len(lost) + len(banked), (len(lost), lost, len(banked), banked)
            return b"\x32%c\x08%c\x12%c%b\x1a%c%b" % (size, event.seat, *parts)
        case Stuck():
            return _seat_and_cards(5, event.seat, event.cards)
        case HandReceived():
            return _seat_and_cards(4, event.seat, event.cards)
        case RoundStarted():
            return _round_started(event)
        case CardDrawn(seat, card):
            return nested(3, _numbers([seat, card]))
        case Moved(seat, move, note):
            return nested(2, number(1, seat) + nested(2, encode_move(move)) + _text(3, note))
        case Forfeited(seat, fault, detail):
            return nested(7, _numbers([seat, fault]) + _text(3, detail))


def _seat_and_cards(field: int, seat: int, cards: Sequence[int]) -> bytes:
    size = len(cards)
    return b"%c%c\x08%c\x12%c%b" % (field << 3 | 2, size + 4, seat, size, bytes(cards))


def _round_started(event: RoundStarted) -> bytes:
    data = [8, event.round, 16, event.first_seat, 26, len(event.threats), *event.threats]
    data += 48, event.reshuffled
    for hand in event.hands:
        data += 34, len(hand) + 2, 10, len(hand)
        data += hand
    data += 42, len(event.deck)
    data += event.deck
    return nested(1, bytes(data))


def _text(field: int, text: str) -> bytes:
    return nested(field, text.encode(errors="replace")) if text else b""


class ViewEncoder:
    """`state.view(seat)` without making it. The piles change only when a hand or a row ends."""

    __slots__ = ("_discards", "_piles", "_players", "_state", "_threats")

    def __init__(self, state: State) -> None:
        self._state = state
        self._encode_piles()

    def encode(self, seat: int) -> bytes:
        state = self._state
        if state.discards is not self._discards or state.threats is not self._threats:
            self._encode_piles()
        hand = state.hands[seat]
        view = [24, state.turn_seat, 80, len(state.deck), 88, state.intimidated or 0, 34, len(hand)]
        view += hand
        for other, heads, row in self._players:
            view += heads[len(row)]
            view.append(len(state.hands[other]))
            view += _ROW[len(row)]
            view += row
        return self._piles[seat] + bytes(view)

    def _encode_piles(self) -> None:
        state = self._state
        self._threats, self._discards = threats, discards = state.threats, state.discards
        used = state.discarded_threats
        table = [16, state.round, 58, len(threats), *threats, 66, len(used), *used]
        shared = bytes([*table, 74, len(discards), *discards])
        self._piles: list[bytes] = []
        self._players: list[tuple[int, list[tuple[int, ...]], list[Card]]] = []
        for seat, pile in enumerate(state.treasures):
            self._piles.append(b"\x08%c\x2a%c%b%b" % (seat, len(pile), bytes(pile), shared))
            heads = _player_heads(len(pile), seat in state.active)
            self._players.append((seat, heads, state.expeditions[seat]))


_ROW = [(10, size) for size in range(64)]


@cache
def _player_heads(treasure_size: int, active: bool) -> list[tuple[int, ...]]:
    """A Player up to the value of its hand's size, by the size of its row."""
    return [(50, size + 8, 24, treasure_size, 32, active, 16) for size in range(64)]


class _LegalMoves(dict[Move, bytes]):
    def __missing__(self, move: Move) -> bytes:
        return self.setdefault(move, nested(5, encode_move(move)))


_legal_move = _LegalMoves().__getitem__


def encode_decision(
    head: bytes, events: Sequence[bytes], view: bytes, moves: Sequence[Move]
) -> bytes:
    """A `sized` Decision. `head` is its `game_id` field, and its `start` if it has one."""
    told = b"\x1a".join([b"%b\x22%b%b" % (head, _SHORT[len(view)], view), *events])
    return sized(told + b"".join(map(_legal_move, moves)))


def encode_start(seat: int, seat_count: int, cards: Sequence[Card], random_seed: int) -> bytes:
    """The `start` field of a Decision."""
    return nested(
        2, bytes([8, seat, 16, seat_count, 26, len(cards), *cards]) + number(4, random_seed)
    )


def encode_result(result: GameResult) -> bytes:
    seats = [
        b"\x08%c\x10%b\x18%b\x20%b\x28%b\x30%c\x38%c\x40%c"
        % (
            s.place,
            varint(s.score),
            varint(s.gem_points),
            varint(s.artifact_points),
            varint(s.map_points),
            s.treasure_size,
            s.disqualified,
            s.forfeited,
        )
        for s in result.seats
    ]
    winner = b"" if result.winner is None else number(2, result.winner)
    return b"".join([nested(1, seat) for seat in seats]) + winner


def encode_game_over(head: bytes, events: Sequence[bytes], result: bytes) -> bytes:
    """A `sized` GameOver. `head` is its `game_id` field."""
    return sized(head + repeated(2, events) + nested(3, result))


def encode_message(
    finished: Sequence[bytes], decisions: Sequence[bytes], limit_ms: int, share_ms: int
) -> bytes:
    return (
        repeated(1, finished) + repeated(2, decisions) + number(3, limit_ms) + number(4, share_ms)
    )


def encode_replay(
    players: Sequence[str], events: Sequence[bytes], result: bytes, random_seeds: Sequence[int]
) -> bytes:
    names = b"".join([nested(1, name.encode(errors="replace")) for name in players])
    seeds = nested(4, b"".join(map(varint, random_seeds)))
    return names + repeated(2, events) + nested(3, result) + seeds
