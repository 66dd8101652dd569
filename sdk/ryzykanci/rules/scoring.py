"""Points, places and the winner."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from ryzykanci.rules.cards import Card, Symbol

SET_SIZE = 3
SET_BONUS = 4


@dataclass(frozen=True, slots=True)
class SeatResult:
    """One seat's place and score. `score` is the sum of the three kinds of points."""

    place: int
    """1 + the number of seats placed ahead. Equal places are a draw."""
    score: int
    gem_points: int
    artifact_points: int
    map_points: int
    treasure_size: int
    disqualified: bool
    forfeited: bool


@dataclass(frozen=True, slots=True)
class GameResult:
    """The result of a game. `seats` is indexed by seat."""

    seats: tuple[SeatResult, ...]
    winner: int | None
    """None when everyone is disqualified or has forfeited."""

    def __str__(self) -> str:
        winner = "nobody" if self.winner is None else f"seat {self.winner}"
        return f"{winner} wins; scores {', '.join(str(seat.score) for seat in self.seats)}"


_LAST_GEM, _MAP = Symbol.THREE_GEMS, Symbol.MAP


def points(cards: Iterable[Card]) -> tuple[int, int, int]:
    """A pile's points for gems, for artifacts and for maps."""
    gems = artifacts = 0
    by_symbol = [0] * 9
    by_colour = [0] * 8
    maps = []
    for card in cards:
        symbol = card.symbol
        by_colour[card.character] += 1
        if symbol <= _LAST_GEM:
            gems += symbol
        elif symbol is _MAP:
            maps.append(card.character)
        else:
            by_symbol[symbol] += 1
            artifacts += 1 if by_symbol[symbol] % SET_SIZE else 1 + SET_BONUS
    return gems, artifacts, sum([by_colour[colour] for colour in maps])


def score(cards: Iterable[Card]) -> int:
    """What a pile is worth at the end of the game."""
    return sum(points(cards))


def game_result(treasures: Sequence[Sequence[Card]], forfeited: Collection[int] = ()) -> GameResult:
    """Score the seats' piles and place them."""
    parts = [points(treasure) for treasure in treasures]
    tied: dict[tuple[int, int, int], list[int]] = {}
    for seat, treasure in enumerate(treasures):
        if seat not in forfeited:
            tied.setdefault((-sum(parts[seat]), len(treasure), parts[seat][0]), []).append(seat)

    best_first = sorted(tied)
    lowest_first = sorted(best_first[1:], key=lambda key: (-key[0], key[1], key[2]))
    winner = None
    disqualified: list[int] = []
    for key in best_first[:1] + lowest_first:
        group = tied.pop(key)
        if len(group) == 1:
            winner = group[0]
            break
        disqualified += group

    groups = [
        [] if winner is None else [winner],
        *(tied[key] for key in sorted(tied)),
        disqualified,
        set(forfeited),
    ]
    places: dict[int, int] = {}
    for placed in groups:
        places.update(dict.fromkeys(placed, len(places) + 1))
    seats = tuple(
        SeatResult(places[s], sum(p), *p, len(treasures[s]), s in disqualified, s in forfeited)
        for s, p in enumerate(parts)
    )
    return GameResult(seats, winner)
