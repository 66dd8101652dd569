"""The final scoring, explained."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ryzykanci import Card, Character, GameResult, State, Symbol, score
from ryzykanci.rules.cards import ARTIFACTS, GEMS
from ryzykanci.rules.scoring import points
from ryzykanci_referee.replays.narrator import verdict
from ryzykanci_referee.text import counted


@dataclass(frozen=True)
class Heap:
    """Cards that score together."""

    cards: tuple[int, ...]
    words: str
    points: int


@dataclass(frozen=True)
class Finisher:
    seat: int
    place: int
    score: int
    why: str
    heaps: tuple[Heap, ...]


@dataclass(frozen=True)
class Ending:
    winner: int | None
    verdict: str
    finishers: tuple[Finisher, ...]
    """By place."""
    legend: str = (
        "Each gem is a point. Each artifact is a point, and three of one kind give 4 more. "
        "Each map is a point for every card of its character in that treasure, itself included."
    )


def ending(state: State, names: Sequence[str]) -> Ending:
    result = state.result()
    finishers = [
        Finisher(s, seat.place, seat.score, _why(result, s, names), (*heaps(state.treasures[s]),))
        for s, seat in enumerate(result.seats)
    ]
    finishers.sort(key=lambda finisher: finisher.place)
    return Ending(result.winner, verdict(result, names), tuple(finishers))


def heaps(treasure: Sequence[Card]) -> Iterator[Heap]:
    """Each card is in one heap, and their points add up to the score."""
    if gems := tuple(card for card in treasure if card.symbol in GEMS):
        yield Heap(gems, counted(score(gems), "gem"), score(gems))
    for symbol in ARTIFACTS:
        if alike := tuple(card for card in treasure if card.symbol is symbol):
            bonus = score(alike) - len(alike)
            words = counted(len(alike), str(symbol)) + (f" + {bonus} bonus" if bonus else "")
            yield Heap(alike, words, score(alike))
    for character in Character:
        colour = [card for card in treasure if card.character is character]
        if maps := tuple(card for card in colour if card.symbol is Symbol.MAP):
            words = f"{counted(len(maps), 'map')} × {counted(len(colour), str(character))}"
            yield Heap(maps, words, points(colour)[2])


def _why(result: GameResult, seat: int, names: Sequence[str]) -> str:
    own = result.seats[seat]
    if own.forfeited:
        return "A forfeit is placed last, whatever it scores."
    if own.disqualified or result.winner is None:
        return "Disqualified by an exact tie on score, cards and gems."
    lowest_wins = any(other.disqualified for other in result.seats)
    if seat == result.winner:
        rivals = [s for s in result.seats if s is not own and not (s.forfeited or s.disqualified)]
        if lowest_wins:
            return "The leaders tied exactly, so the lowest score left wins."
        if not rivals:
            return "Everyone else forfeited."
        lead = own.score - max(rival.score for rival in rivals)
        return f"The best treasure, by {counted(lead, 'point')}." if lead else "Won on a tie-break."
    best, name = result.seats[result.winner], names[result.winner]
    if own.score == best.score:
        more = "cards" if own.treasure_size != best.treasure_size else "points from gems"
        return f"Level with {name}, but with more {more}, which loses a tie."
    if lowest_wins:
        return f"The leaders tied exactly, so the lowest score wins, and {name} scored less."
    gaps = {
        "gems": best.gem_points - own.gem_points,
        "artifacts": best.artifact_points - own.artifact_points,
        "maps": best.map_points - own.map_points,
    }
    widest = max(gaps, key=gaps.__getitem__)
    behind = counted(best.score - own.score, "point")
    return f"{behind} behind {name}, who made {gaps[widest]} more from {widest}."
