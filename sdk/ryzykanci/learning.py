"""The game as numbers, for training a policy and for playing it. It needs no other package.

Seats are counted clockwise from the observer, and the shapes are the same for 2 to 5 players.
"""

from abc import abstractmethod
from array import array
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from operator import index

from ryzykanci.bot import Bot
from ryzykanci.rules.cards import Card, Character, Symbol
from ryzykanci.rules.choices import INTIMIDATIONS, MAX_SEATS, threats_to_face
from ryzykanci.rules.decision import Decision
from ryzykanci.rules.knowledge import Knowledge
from ryzykanci.rules.moves import (
    BuryCard,
    GiveCard,
    Move,
    PlayCard,
    ReturnCard,
    Side,
    SwapCards,
    SwapHands,
    TakeBack,
)
from ryzykanci.rules.scoring import score
from ryzykanci.rules.state import ROUNDS, IllegalMove
from ryzykanci.rules.threats import Threat
from ryzykanci.rules.view import View

__all__ = [
    "ACTIONS",
    "FIELDS",
    "OBSERVATION_SIZE",
    "PolicyBot",
    "decode",
    "encode",
    "encode_decision",
]

MOST = 127
_ROW = 12
_CARDS = {card: number for number, card in enumerate(card for card in Card if card)}
_OTHERS, _POSITIONS = range(1, MAX_SEATS), range(_ROW)
_PLACE = len(Character) + len(Symbol)

ACTIONS: tuple[Move, ...] = (
    *(PlayCard(card, side) for card in _CARDS for side in Side),
    *(SwapHands(seat) for seat in _OTHERS),
    *(TakeBack(position) for position in _POSITIONS),
    *(SwapCards(here, s, there) for here in _POSITIONS for s in _OTHERS for there in _POSITIONS),
    *(BuryCard(card) for card in _CARDS),
    *(GiveCard(seat, card) for seat in _OTHERS for card in _CARDS),
    *(ReturnCard(card) for card in _CARDS),
    *INTIMIDATIONS,
    *threats_to_face(tuple(Threat), _ROW),
)
"""The move that each action number stands for, as seat 0 would make it."""

_NUMBERS = {move: number for number, move in enumerate(ACTIONS)}
_KINDS = list(dict.fromkeys(map(type, ACTIONS)))
_SIZES = {
    "decision": len(_KINDS),
    "round": ROUNDS,
    "intimidated": len(Character),
    "threats": len(Threat),
    "discarded_threats": len(Threat),
    "discards": len(_CARDS),
    "deck_size": 1,
    "buried": len(_CARDS),
    "seated": MAX_SEATS,
    "active": MAX_SEATS,
    "turn": MAX_SEATS,
    "hand_sizes": MAX_SEATS,
    "scores": MAX_SEATS,
    "hands": MAX_SEATS * len(_CARDS),
    "treasures": MAX_SEATS * len(_CARDS),
    "expeditions": MAX_SEATS * _ROW * _PLACE,
}
OBSERVATION_SIZE = sum(_SIZES.values())
"""How many numbers an observation has."""
FIELDS = {
    name: slice(end - size, end)
    for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
"""The slice of an observation that holds each part, by name."""


def encode(
    view: View, moves: Sequence[Move], knowledge: Knowledge
) -> tuple["array[int]", "array[int]"]:
    """The observation and the action mask for a decision, as arrays of signed bytes."""
    if not knowledge.hands:
        raise ValueError("an observation needs the seat's events: give them to knowledge.observe")
    numbers = array("b", bytes(OBSERVATION_SIZE))

    def put(field: str, offset: int, value: int = 1) -> None:
        numbers[FIELDS[field].start + offset] = min(MOST, value)

    def count(field: str, cards: Iterable[Card], place: int = 0) -> None:
        start = FIELDS[field].start + place * len(_CARDS)
        for card in filter(None, cards):
            numbers[start + _CARDS[card]] += 1

    if moves:
        put("decision", _KINDS.index(type(moves[0])))
    put("round", view.round - 1)
    if view.intimidated:
        put("intimidated", view.intimidated - 1)
    for threat in view.threats:
        put("threats", threat - 1)
    for threat in view.discarded_threats:
        put("discarded_threats", threat - 1)
    count("discards", view.discards)
    put("deck_size", 0, view.deck_size)
    for depth, card in reversed(list(enumerate(knowledge.deck, 1))):
        if card:
            put("buried", _CARDS[card], depth)

    hands, treasures = knowledge.hands, knowledge.treasures
    for seat, player in enumerate(view.players):
        place = (seat - view.seat) % len(view.players)
        put("seated", place)
        put("active", place, player.active)
        put("turn", place, seat == view.turn_seat)
        put("hand_sizes", place, player.hand_size)
        put("scores", place, score(treasures[seat]))
        count("hands", hands[seat], place)
        count("treasures", treasures[seat], place)
        for position, card in enumerate(player.expedition[:_ROW]):
            start = (place * _ROW + position) * _PLACE
            put("expeditions", start + card.character - 1)
            put("expeditions", start + len(Character) + card.symbol - 1)

    mask = array("b", bytes(len(ACTIONS)))
    for move in moves:
        if (action := _action(move, view.seat, len(view.players))) is not None:
            mask[action] = 1
    return numbers, mask


def encode_decision(decision: Decision) -> tuple["array[int]", "array[int]", int | None]:
    """The observation, the action mask and the action that was chosen, for a replay's decision.

    The action is None if the move names a position after the twelfth, which has no action.
    """
    view = decision.view
    observation, mask = encode(view, decision.moves, decision.knowledge)
    return observation, mask, _action(decision.choice, view.seat, len(view.players))


def decode(action: int, view: View, moves: Sequence[Move]) -> Move:
    """The move in `moves` that has this action number. Raises IllegalMove if there is none."""
    action = index(action)
    for move in moves:
        if _action(move, view.seat, len(view.players)) == action:
            return move
    raise IllegalMove(f"action {action} is not legal now: choose one whose mask is 1")


class PolicyBot(Bot):
    """A bot for a trained policy. Write `act`, which gets the same observations as in training."""

    @abstractmethod
    def act(self, observation: "array[int]", action_mask: "array[int]") -> int:
        """Return an action whose mask is 1."""

    def choose(self, view: View, moves: list[Move]) -> Move:
        """Encode the decision, call `act`, and decode its action."""
        return decode(self.act(*encode(view, moves, self.knowledge)), view, moves)


@cache
def _action(move: Move, seat: int, seat_count: int) -> int | None:
    """The move's action number. None if the move names a position after the twelfth."""
    match move:
        case SwapHands(target):
            move = SwapHands((target - seat) % seat_count)
        case SwapCards(here, target, there):
            move = SwapCards(here, (target - seat) % seat_count, there)
        case GiveCard(target, card):
            move = GiveCard((target - seat) % seat_count, card)
    return _NUMBERS.get(move)
