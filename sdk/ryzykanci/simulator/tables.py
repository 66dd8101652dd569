"""Refusing a table, such as one set up in a unit test, that would crash the simulator."""

from collections.abc import Sequence
from itertools import chain

from ryzykanci.rules.cards import STANDARD_DECK, Card, Character
from ryzykanci.rules.state import ROUNDS, State
from ryzykanci.rules.threats import Threat

_CARDS = frozenset(Card) - {Card.HIDDEN}
_THREATS, _INTIMIDATED = frozenset(Threat), frozenset([*Character, None])
_LONGEST_ROW = 30


def checked_piles(game: State) -> list[Sequence[Card]]:
    """The deck, the discards, and each seat's hand, expedition and treasure."""
    if not len(game.hands) == len(game.expeditions) == game.seat_count:
        raise ValueError("each seat needs one hand, one expedition and one treasure")
    by_seat = zip(game.hands, game.expeditions, game.treasures, strict=True)
    piles = [game.deck, game.discards, *chain(*by_seat)]
    if not _CARDS.issuperset(chain(*piles)):
        raise ValueError("a table cannot hold a hidden card, or anything that is not a card")
    if sum(map(len, piles)) > len(STANDARD_DECK) or max(map(len, game.expeditions)) > _LONGEST_ROW:
        raise ValueError(
            f"a table holds at most {len(STANDARD_DECK)} cards, {_LONGEST_ROW} in a row"
        )
    if not {game.seat, game.turn_seat, *game.active, *game.forfeited} <= {*range(game.seat_count)}:
        raise ValueError(f"the seats at this table are 0 to {game.seat_count - 1}")
    if game.round not in range(1, ROUNDS + 1):
        raise ValueError(f"a round is from 1 to {ROUNDS}, not {game.round!r}")
    if not _THREATS.issuperset(chain(game.threats, game.faced_threats, game.discarded_threats)):
        raise ValueError("one of this table's threats is not a Threat")
    if game.intimidated not in _INTIMIDATED:
        raise ValueError(f"intimidated is a Character or None, not {game.intimidated!r}")
    return piles
