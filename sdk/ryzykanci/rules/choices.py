"""The legal moves of each kind of choice, sorted by their fields in order.

Choices recur, so the lists are cached.
"""

from collections.abc import Sequence
from functools import cache

from ryzykanci.rules.cards import STANDARD_DECK, Card, Character
from ryzykanci.rules.moves import (
    BuryCard,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    Side,
    SwapCards,
    SwapHands,
    TakeBack,
)
from ryzykanci.rules.threats import Threat

Moves = tuple[Move, ...]

MIN_SEATS, MAX_SEATS = 2, 5

_CARDS = sorted(set(STANDARD_DECK))
_BOTH_ENDS = {card: (PlayCard(card, Side.LEFT), PlayCard(card, Side.RIGHT)) for card in _CARDS}
_RIGHT_END = {card: moves[1:] for card, moves in _BOTH_ENDS.items()}
_BURY = {card: BuryCard(card) for card in _CARDS}
_RETURN = {card: ReturnCard(card) for card in _CARDS}
_GIVE = [{card: GiveCard(seat, card) for card in _CARDS} for seat in range(MAX_SEATS)]
_FACE = {threat: FaceThreat(threat) for threat in Threat}

INTIMIDATIONS: Moves = tuple(Intimidate(c) for c in Character if c is not Character.HUNTER)


def plays(hand: Sequence[Card], row: Sequence[Card], intimidated: Character | None) -> Moves:
    barred = [card.character for card in row]
    ends = _BOTH_ENDS if row else _RIGHT_END
    moves: Moves = ()
    previous = None
    for card in hand:
        character = card.character
        if card is not previous and character is not intimidated and character not in barred:
            moves += ends[card]
        previous = card
    return moves


@cache
def hand_swaps(opponents: tuple[int, ...]) -> Moves:
    return tuple(SwapHands(seat) for seat in opponents)


@cache
def take_backs(positions: range) -> Moves:
    return tuple(TakeBack(position) for position in positions)


def card_swaps(positions: range, row_sizes: Sequence[tuple[int, int]]) -> Moves:
    """`row_sizes` pairs each active opponent's seat with the size of its row."""
    moves: Moves = ()
    for position in positions:
        for seat, size in row_sizes:
            moves += _swaps_with(position, seat, size)
    return moves


@cache
def _swaps_with(position: int, seat: int, size: int) -> Moves:
    return tuple(SwapCards(position, seat, target) for target in range(size))


def burials(hand: Sequence[Card]) -> Moves:
    return tuple([_BURY[card] for card in dict.fromkeys(hand)])


def gifts(hand: Sequence[Card], opponents: Sequence[int]) -> Moves:
    cards = dict.fromkeys(hand)
    return tuple([_GIVE[seat][card] for seat in opponents for card in cards])


def returns(held_before: Sequence[Card]) -> Moves:
    return tuple([_RETURN[card] for card in dict.fromkeys(held_before)])


def threats_to_face(threats: Sequence[Threat], row_size: int) -> Moves:
    moves: Moves = ()
    for threat in threats:
        moves += _ways_to_face(threat, row_size)
    return moves


@cache
def _ways_to_face(threat: Threat, row_size: int) -> Moves:
    if threat is Threat.ROPE_BRIDGE and row_size > 2:
        return tuple(FaceThreat(threat, position) for position in range(row_size - 1))
    return (_FACE[threat],)
