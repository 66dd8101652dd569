"""Who sits where in a comparison, and what one deal says about NEW and OLD."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ryzykanci_referee.match.game import Record
from ryzykanci_referee.rating.lead import lead
from ryzykanci_referee.rating.sequential import RobustTest, SequentialTest, Standard

NEW, OLD = 0, 1
MOST_POINTS = 500
"""No difference in lead is larger."""
_SCORE_SPREAD = 5
"""About the standard deviation of a seat's score."""
_SPREADS_COUNTED = 3


class By(StrEnum):
    WINS = "wins"
    SCORE = "score"


MARGINS = {By.WINS: Standard.margin, By.SCORE: 0.75}
"""The defaults. At four seats, the two are about the same difference in strength."""


def leads(record: Record) -> list[float]:
    """By seat. A seat that forfeited scores nothing."""
    scores = [0 if seat.forfeited else seat.score for seat in record.result.seats]
    return [lead(scores, seat) for seat in range(len(scores))]


@dataclass(frozen=True)
class Design:
    """How each deal is played. NEW, OLD and then the field's bots are numbered from 0."""

    seatings: tuple[tuple[int, ...], ...]
    """In pairs: one with NEW, and the same with NEW and OLD exchanged."""

    @classmethod
    def of(cls, seats: int, field_size: int) -> "Design":
        if not field_size:
            tables = [[seat % 2 for seat in range(seats)]]
        else:
            tables = []
            # A field too large for one table takes turns.
            turns = field_size if field_size >= seats else 1
            for index in range(math.lcm(seats, turns)):
                others = [2 + (index % turns + n) % field_size for n in range(seats - 1)]
                line, shift = [NEW, *others], -index % seats
                tables.append(line[shift:] + line[:shift])
        exchanged = {NEW: OLD, OLD: NEW}
        pairs = [(table, [exchanged.get(bot, bot) for bot in table]) for table in tables]
        return cls(tuple(tuple(seating) for pair in pairs for seating in pair))

    @property
    def games(self) -> int:
        return len(self.seatings)

    @property
    def seats_held(self) -> int:
        """By NEW in one deal, and as many by OLD."""
        return sum(seating.count(NEW) for seating in self.seatings)

    @property
    def bound(self) -> float:
        """The largest difference in one deal: NEW wins all its games, and OLD none."""
        return sum(NEW in seating for seating in self.seatings) / self.seats_held

    def lead(self, records: Sequence[Record], first: int = 0) -> tuple[int, int]:
        """NEW's wins and points minus OLD's, in games from that seating on."""
        wins = points = 0
        for signs, record in zip(self._signs[first:], records, strict=False):
            for seat, sign in enumerate(signs):
                wins += sign * (record.result.winner == seat)
                points += sign * record.result.seats[seat].score
        return wins, points

    def difference(self, by: By, records: Sequence[Record]) -> float:
        """NEW's win rate or mean lead minus OLD's, in one whole deal."""
        if by is By.WINS:
            return self.lead(records)[0] / self.seats_held
        total = sum(
            sign * points
            for signs, record in zip(self._signs, records, strict=True)
            for sign, points in zip(signs, leads(record), strict=True)
        )
        return round(total / self.seats_held, 9)  # So that equal sums are the same number.

    def test(self, by: By, standard: Standard) -> SequentialTest:
        if by is By.WINS:
            return SequentialTest(self.bound, standard)
        # How much each seat's score counts in a deal's difference.
        weights = [
            lead(signs, seat) / self.seats_held
            for signs in self._signs
            for seat in range(len(signs))
        ]
        spread = _SCORE_SPREAD * math.hypot(*weights)
        return RobustTest(_SPREADS_COUNTED * spread, MOST_POINTS, standard)

    @cached_property
    def _signs(self) -> list[list[int]]:
        return [[(bot == NEW) - (bot == OLD) for bot in seating] for seating in self.seatings]
