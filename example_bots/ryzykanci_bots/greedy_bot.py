"""Look one move ahead: picture the row and the hand after each move, and value them."""

from collections.abc import Sequence
from functools import lru_cache

from ryzykanci import (
    Bot,
    BuryCard,
    Card,
    Character,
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
    Threat,
    View,
    run,
    score,
)

HAND_WEIGHT = 0.6  # A card in the hand may never reach the row.


class Greedy(Bot):
    def choose(self, view: View, moves: list[Move]) -> Move:
        values = {move: self.value(view, move) for move in moves}
        best = max(moves, key=values.__getitem__)
        self.note(f"worth {values[best]:.1f}")
        return best

    def value(self, view: View, move: Move) -> float:
        row, hand = list(view.expedition), list(view.hand)
        barred = view.intimidated
        match move:
            case FaceThreat(threat, position):
                return banked(view, row, threat, position)
            case SwapHands(target):
                return view.players[target].hand_size
            case PlayCard(card, side):
                hand.remove(card)
                row.insert(0 if side is Side.LEFT else len(row), card)
            case TakeBack(position):
                hand.append(row.pop(position))
            case SwapCards(position, target, target_position):
                row[position] = view.players[target].expedition[target_position]
            case BuryCard(card) | GiveCard(_, card) | ReturnCard(card):
                hand.remove(card)
            case Intimidate(character):
                barred = character
        return row_value(view, row) + HAND_WEIGHT * hand_value(view, row, hand, barred)


def banked(view: View, row: Sequence[Card], threat: Threat, position: int = 0) -> float:
    """The points that facing a threat with this row adds to the treasure, on average."""
    outcomes = threat.outcomes(row, position)
    total = 0
    for lost in outcomes:
        kept = list(row)
        for card in lost:
            kept.remove(card)
        total += gain(view.treasure, tuple(sorted(kept)))
    return total / len(outcomes)


@lru_cache(maxsize=4096)  # Most moves leave the same few cards to bank.
def gain(treasure: tuple[Card, ...], cards: tuple[Card, ...]) -> int:
    return score(treasure + cards) - score(treasure)


def row_value(view: View, row: Sequence[Card]) -> float:
    """Between the kindest open threat and the average one, since others may choose first."""
    values = [banked(view, row, threat) for threat in view.threats]
    return (max(values) + sum(values) / len(values)) / 2


def hand_value(
    view: View, row: Sequence[Card], hand: Sequence[Card], barred: Character | None
) -> float:
    """What the best card of each character that can still be played would add."""
    pile = [*view.treasure, *row]
    now = score(pile)
    taken = {barred, *(card.character for card in row)}
    best: dict[Character, float] = {}
    for card in hand:
        if card.character not in taken:
            best[card.character] = max(best.get(card.character, 0), score([*pile, card]) - now)
    return sum(best.values())


if __name__ == "__main__":
    run(Greedy)
