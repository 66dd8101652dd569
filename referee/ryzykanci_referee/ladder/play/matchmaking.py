"""Who plays next, and for how many deals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ryzykanci_referee.rating.skill import Rating

MAX_DEALS = 16
NEW_GAMES = 32
"""A version gets one more deal in a match for each this many games that it has played."""
MATCH_SECONDS = 30
_IDLE_SHARE, _FAR_SHARE = 0.15, 0.1
_NEAR = 1.5
_EAGERNESS = 8
"""So steep because a newcomer is one against a whole field, whose matches are also longer."""


@dataclass(frozen=True)
class Candidate:
    id: int
    owner: int | None
    rating: Rating
    games: int = 0
    last_match: int = 0
    seconds_a_game: float = 0
    suspect: bool = False
    """Its recent matches went wrong, so it gets no extra matches."""


def choose_table(candidates: Sequence[Candidate], seats: int, random: Random) -> list[Candidate]:
    """One that needs games, and opponents for it, in a random order."""
    lead = _lead(candidates, random)
    table = [lead]
    while len(table) < min(seats, len(candidates)):
        free = [other for other in candidates if other not in table]
        owners: list[int | None] = [other.owner for other in table if other.owner is not None]
        fewest = min(owners.count(other.owner) for other in free)
        free = [other for other in free if owners.count(other.owner) == fewest]
        far = random.random() < _FAR_SHARE
        weights = None if far else [_nearness(lead, other) for other in free]
        table += random.choices(free, weights)
    random.shuffle(table)
    return table


def _lead(candidates: Sequence[Candidate], random: Random) -> Candidate:
    if random.random() < _IDLE_SHARE:
        return min(candidates, key=lambda candidate: candidate.last_match)
    sound = [candidate for candidate in candidates if not candidate.suspect] or candidates
    # By games, not by sigma, which stays high for a bot that always wins or always loses.
    needs = [(candidate.games + NEW_GAMES) ** -_EAGERNESS for candidate in sound]
    return random.choices(sound, needs)[0]


def _nearness(lead: Candidate, other: Candidate) -> float:
    gap = (lead.rating.mu - other.rating.mu) / math.hypot(_NEAR, lead.rating.sigma)
    return (math.exp(-(gap**2) / 2) + 1e-9 / (1 + gap**2)) * (0.1 if other.suspect else 1)


def deals_for(table: Sequence[Candidate]) -> int:
    """Few while a version is new, slow or suspect, so that little is lost and the tables mix."""
    if any(candidate.suspect for candidate in table):
        return 1
    seconds_a_deal = len(table) * sum(candidate.seconds_a_game for candidate in table)
    by_games = min(candidate.games for candidate in table) // NEW_GAMES
    return max(1, min(MAX_DEALS, by_games, int(MATCH_SECONDS / (seconds_a_deal + 1e-9))))
