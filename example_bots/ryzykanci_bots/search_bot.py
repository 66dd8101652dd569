"""Try it and see: play each likely move in many imagined worlds, and keep the best on average."""

import os
from functools import lru_cache

from ryzykanci import (
    BuryCard,
    Card,
    FaceThreat,
    GiveCard,
    Intimidate,
    Move,
    PlayCard,
    ReturnCard,
    State,
    SwapCards,
    SwapHands,
    Symbol,
    TakeBack,
    View,
    run,
    score,
)
from ryzykanci_bots.greedy_bot import Greedy

CANDIDATES = 6  # Only greedy's best moves are tried.
FIRST_CUT = 4  # After so many worlds, and at each doubling, the worst move is dropped.
MOST_WORLDS = 300  # More adds little, however long the clock is.
SPARE = 0.2  # The part of the clock that is left unused, so that a long batch never overruns.
ARTIFACTS = (Symbol.ANKH, Symbol.CHALICE, Symbol.RING, Symbol.STATUETTE)


class Search(Greedy):
    worlds = int(os.environ.get("SEARCH_WORLDS") or 0)
    """If not 0, so many for each decision whatever the clock says, so that games repeat."""

    def choose(self, view: View, moves: list[Move]) -> Move:
        spare = SPARE * self.time_left
        likely = sorted(moves, key=lambda move: -self.value(view, move))[:CANDIDATES]
        totals = dict.fromkeys(likely, 0.0)
        tried, cut = 0, FIRST_CUT
        while tried < (self.worlds or MOST_WORLDS) and (self.worlds or self.time_left > spare):
            world = self.sample(view, moves)  # The same for every move, so that luck cancels out.
            for move in totals:
                totals[move] += lead_after(move, world.copy())
            tried += 1
            if tried == cut and len(totals) > 2:
                del totals[min(reversed(totals), key=totals.__getitem__)]
                cut *= 2

        best, second, *_ = sorted(totals, key=lambda move: -totals[move])
        if tried:
            self.note(
                f"{tried} worlds: a lead of {totals[best] / tried:+.1f} after this round, "
                f"or {totals[second] / tried:+.1f} if I {second}"
            )
        return best


def lead_after(move: Move, state: State) -> float:
    """Play the round out: how far is the mover then ahead of the others' mean?"""
    seat, round = state.seat, state.round
    worths = [card_worths(pile, round) for pile in state.treasures]
    state.apply(move)
    while state.round == round and not state.is_over:
        state.apply(habit(state, worths[state.seat]))
    others = [promise(pile, round) for pile in state.treasures]
    return others.pop(seat) - sum(others) / len(others)


def habit(state: State, worth: dict[Card, float]) -> Move:
    """How everyone is imagined to play: far quicker than greedy, and far better than at random."""
    moves, rows = state.legal_moves, state.expeditions
    row = rows[state.seat]

    def gain(move: Move) -> float:
        match move:
            case PlayCard():
                return worth[move.card]
            case GiveCard() | ReturnCard() | BuryCard():
                return 0 if move.card.character in played else -worth[move.card]
            case SwapCards():
                theirs = rows[move.target_seat][move.target_position]
                return worth[theirs] - worth[row[move.position]]
            case FaceThreat():
                lost = move.threat.outcomes(row, move.position)[0]
                return -sum([worth[card] for card in lost])
            case Intimidate():
                return move.character in played
            case SwapHands():
                return len(state.hands[move.target_seat])
            case TakeBack():
                return -worth[row[move.position]]

    played = [card.character for card in row]
    return max(moves, key=gain)


@lru_cache(maxsize=4096)
def card_worths(pile: tuple[Card, ...], round: int) -> dict[Card, float]:
    return {card: promise((*pile, card), round) - promise(pile, round) for card in Card if card}


def promise(pile: tuple[Card, ...], round: int) -> float:
    """A pile's score after this round, and a guess at what its maps and odd artifacts will add."""
    symbols = [card.symbol for card in pile]
    odd = sum([(0, 0.5, 1.3)[symbols.count(kind) % 3] for kind in ARTIFACTS])
    return score(pile) + (3 - round) * (0.6 * symbols.count(Symbol.MAP) + odd)


if __name__ == "__main__":
    run(Search)
