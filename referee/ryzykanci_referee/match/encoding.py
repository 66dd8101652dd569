"""From the rules' objects to protobuf's wire format.

It is written by hand because building messages through the protobuf API would be most of the
referee's work. Nearly every number in the game is below 128, and so is its own one-byte varint.
The tests decode all of it with the generated code.
"""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import cache

from ryzykanci import (
    BuryCard,
    Card,
    CardDrawn,
    Event,
    ExpeditionEnded,
    FaceThreat,
    Forfeited,
    GameResult,
    GiveCard,
    HandReceived,
    Intimidate,
    Move,
    Moved,
    PlayCard,
    ReturnCard,
    RoundStarted,
    State,
    Stuck,
    SwapCards,
    SwapHands,
    TakeBack,
)

# In the order of Move's fields. Each one's own fields are in the protocol's order too.
_MOVE_KINDS = (
    PlayCard,
    SwapHands,
    TakeBack,
    SwapCards,
    BuryCard,
    GiveCard,
    ReturnCard,
    Intimidate,
    FaceThreat,
)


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
        case HandReceived():
            cards = bytes(event.cards)
            return b"\x22%c\x08%c\x12%c%b" % (len(cards) + 4, event.seat, len(cards), cards)
        case RoundStarted():
            threats, deck = bytes(event.threats), bytes(event.deck)
            parts = [
                b"\x08%c\x10%c\x1a%c%b" % (event.round, event.first_seat, len(threats), threats)
            ]
            for hand in event.hands:
                parts.append(b"\x22%c\x0a%c%b" % (len(hand) + 2, len(hand), bytes(hand)))
            parts.append(b"\x2a%c%b\x30%c" % (len(deck), deck, event.reshuffled))
            return nested(1, b"".join(parts))
        case ExpeditionEnded():
            lost, banked = event.lost, event.banked
            return nested(6, bytes([8, event.seat, 18, len(lost), *lost, 26, len(banked), *banked]))
        case CardDrawn():
            return bytes([26, 4, 8, event.seat, 16, event.card])
        case Stuck(seat, cards):
            return nested(5, bytes([8, seat, 18, len(cards), *cards]))
        case Moved(seat, move, note):
            return nested(2, number(1, seat) + nested(2, encode_move(move)) + _text(3, note))
        case Forfeited(seat, fault, detail):
            return nested(7, _numbers([seat, fault]) + _text(3, detail))


def _text(field: int, text: str) -> bytes:
    return nested(field, text.encode(errors="replace")) if text else b""


class ViewEncoder:
    """`state.view(seat)` without making it. Much of it stays the same from turn to turn."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._encode_piles()

    def encode(self, seat: int) -> bytes:
        state = self._state
        if state.discards is not self._discards or state.threats is not self._threats:
            self._encode_piles()
        hands = state.hands
        hand = hands[seat]
        view = [24, state.turn_seat, 80, len(state.deck), 88, state.intimidated or 0, 34, len(hand)]
        view += hand
        for row, their_hand, rest in zip(state.expeditions, hands, self._players):  # noqa: B905
            view += _ROW_HEADS[len(row)]
            view += row
            view += rest
            view.append(len(their_hand))
        return self._piles[seat] + bytes(view)

    def _encode_piles(self) -> None:
        state = self._state
        self._threats, self._discards = threats, discards = state.threats, state.discards
        used = state.discarded_threats
        table = bytes([16, state.round, 58, len(threats), *threats, 66, len(used), *used, 74])
        table += sized(bytes(discards))
        self._piles: list[bytes] = []
        self._players: list[tuple[int, ...]] = []
        for seat, pile in enumerate(state.treasures):
            self._piles.append(bytes([8, seat, 42, len(pile), *pile]) + table)
            self._players.append((24, len(pile), 32, seat in state.active, 16))


_ROW_HEADS = [(50, size + 8, 10, size) for size in range(64)]


@cache
def _legal_move(move: Move) -> bytes:
    return nested(5, encode_move(move))


def encode_decision(
    game_id: int, start: bytes, events: Sequence[bytes], view: bytes, moves: Sequence[Move]
) -> bytes:
    """A `sized` Decision. `start` is empty or a whole field."""
    head = b"\x08%b%b\x22%b%b" % (varint(game_id), start, _SHORT[len(view)], view)
    body = b"\x1a".join([head, *events]) + b"".join(map(_legal_move, moves))
    return sized(body)


def encode_start(seat: int, seat_count: int, cards: Sequence[Card], random_seed: int) -> bytes:
    """The `start` field of a Decision."""
    return nested(
        2, bytes([8, seat, 16, seat_count, 26, len(cards), *cards]) + number(4, random_seed)
    )


def encode_result(result: GameResult) -> bytes:
    seats = [
        _numbers(
            [
                s.place,
                s.score,
                s.gem_points,
                s.artifact_points,
                s.map_points,
                s.treasure_size,
                s.disqualified,
                s.forfeited,
            ]
        )
        for s in result.seats
    ]
    winner = b"" if result.winner is None else number(2, result.winner)
    return b"".join([nested(1, seat) for seat in seats]) + winner


def encode_game_over(game_id: int, events: Sequence[bytes], result: bytes) -> bytes:
    """A `sized` GameOver."""
    return sized(number(1, game_id) + repeated(2, events) + nested(3, result))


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
