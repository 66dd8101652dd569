"""Remember the events: count what everyone has banked, and play against the leader."""

from collections import defaultdict
from collections.abc import Sequence

from ryzykanci import (
    Card,
    Event,
    ExpeditionEnded,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    SwapCards,
    View,
    run,
    score,
)
from ryzykanci_bots.greedy_bot import Greedy

SPITE = 0.5  # How many of our own points one of the leader's is worth.


class Saboteur(Greedy):
    def on_start(self) -> None:
        self.piles: defaultdict[int, list[Card]] = defaultdict(list)

    def on_event(self, event: Event) -> None:
        # The others' piles are closed, but everyone sees what goes in.
        if isinstance(event, ExpeditionEnded):
            self.piles[event.seat] += event.banked

    def value(self, view: View, move: Move) -> float:
        return super().value(view, move) + SPITE * self.harm(view, move)

    def harm(self, view: View, move: Move) -> float:
        """About how many points the move costs the best of the opponents who are still active."""
        if not view.opponents:
            return 0
        leader = max(view.opponents, key=lambda s: self.worth(s, view.players[s].expedition))
        row = list(view.players[leader].expedition)
        in_row = {card.character for card in row}
        match move:
            case SwapCards(position, target, target_position) if target == leader:
                before = self.worth(leader, row)
                row[target_position] = view.expedition[position]
                return before - self.worth(leader, row)
            case GiveCard(target, card) if target == leader:
                return 1 if card.character in in_row else 0  # They cannot play it.
            case Intimidate(character):
                return 0 if character in in_row else 1  # They may still need it.
            case FaceThreat(threat):
                # Take the threat that suits them, and they are left with a worse one.
                loss = {other: len(other.outcomes(row)[0]) for other in view.threats}
                return min(cards for other, cards in loss.items() if other is not threat)
        return 0

    def worth(self, seat: int, row: Sequence[Card]) -> int:
        return score([*self.piles[seat], *row])


if __name__ == "__main__":
    run(Saboteur)
