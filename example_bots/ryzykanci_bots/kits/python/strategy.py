"""Your bot. Edit `choose`.

A move is a PlayCard, SwapHands, TakeBack, SwapCards, BuryCard, GiveCard, ReturnCard,
Intimidate or FaceThreat. Helpers: card.character, card.symbol, score(pile) and
threat.outcomes(row). To remember things, add on_start(), on_event(event) and
on_end(result). self.time_left has the seconds left for this move. README.md shows the
simulator.
"""

from collections.abc import Sequence

from ryzykanci import Bot, Card, FaceThreat, Move, PlayCard, Side, Threat, View, run, score


class Strategy(Bot):
    """Each game gets an object of its own."""

    def choose(self, view: View, moves: list[Move]) -> Move:
        """Return one of `moves`: two or more, all of one kind."""
        values = {move: value(view, move) for move in moves}
        best = max(values.values())
        if best:
            self.note(f"hoping for {best:.1f} points")
        return self.random.choice([move for move in moves if values[move] == best])


def value(view: View, move: Move) -> float:
    """Our score if the round ended after this move. Characters' effects are left to chance."""
    match move:
        case FaceThreat(threat, position):
            return score_after(view, view.expedition, threat, position)
        case PlayCard(card, side):
            row = [card, *view.expedition] if side is Side.LEFT else [*view.expedition, card]
            return max(score_after(view, row, threat) for threat in view.threats)
        case _:
            return 0


def score_after(view: View, row: Sequence[Card], threat: Threat, position: int = 0) -> float:
    """Our mean score after facing a threat with this row."""
    scores = []
    for lost in threat.outcomes(row, position):
        pile = [*view.treasure, *row]
        for card in lost:
            pile.remove(card)
        scores.append(score(pile))
    return sum(scores) / len(scores)


if __name__ == "__main__":
    run(Strategy)
