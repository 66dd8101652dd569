"""A test of a mean difference that may be looked at after every deal.

It bets against each value that the mean might have. Were that value right, the bets would be fair,
and fair bets multiply a stake by 1/p with a chance of at most p, however long they go on (Ville's
inequality). So a value is ruled out once betting against it has won that much. The error rates hold
for any distribution within the bounds and any number of deals. How much is staked affects only the
speed. See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".

Scores have no useful bound. For them, a deal counts as at most `bound` away from the value that is
bet against. That tests Huber's robust mean. It is the plain mean if the distribution is symmetric,
as it is for equal bots, and very near it if few deals are that far out.
"""

import math
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

_MOST_AT_RISK = 0.75
"""Of the stake, in one deal."""
_STEP = 1.1
"""Bets are powers of this, so that few kinds of them need remembering."""


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    EQUAL = "equal"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Standard:
    margin: float = 0.03
    alpha: float = 0.05
    """The highest chance that equal bots are called better or worse."""
    beta: float = 0.05
    """The highest chance that bots which differ by the margin are called equal."""


class SequentialTest:
    """Of differences that lie between -`bound` and `bound`."""

    def __init__(self, bound: float, standard: Standard) -> None:
        self.standard, self._bound = standard, bound
        self._edge = bound
        """No mean lies beyond this."""
        self.deals = 0
        self.verdict = Verdict.UNDECIDED
        self._sum = self._squares = 0.0
        self._bets: Counter[tuple[float, float]] = Counter()
        self._above_zero = self._below_zero = self._above_floor = self._below_ceiling = 0.0
        """The logarithms of the winnings that decide."""

    @property
    def mean(self) -> float:
        return self._sum / max(1, self.deals)

    def add(self, difference: float) -> None:
        bet, margin = self._next_bet(), self.standard.margin
        self._bets[bet, difference] += 1
        self.deals += 1
        self._sum += difference
        self._squares += difference**2
        self._above_zero += self._gain(bet, difference, 0)
        self._below_zero += self._gain(bet, -difference, 0)
        # An end of the margin that is ruled out stays so.
        enough = -math.log(self.standard.beta)
        if self._above_floor < enough:
            self._above_floor += self._gain(bet, difference, -margin)
        if self._below_ceiling < enough:
            self._below_ceiling += self._gain(bet, -difference, -margin)
        if self._above_zero >= -math.log(self.standard.alpha / 2):
            self.verdict = Verdict.BETTER
        elif self._below_zero >= -math.log(self.standard.alpha / 2):
            self.verdict = Verdict.WORSE
        elif min(self._above_floor, self._below_ceiling) >= enough:
            self.verdict = Verdict.EQUAL
        else:
            self.verdict = Verdict.UNDECIDED

    @property
    def confidence(self) -> float:
        """Of the interval, which is the one that the verdict rests on."""
        equal = self.verdict is Verdict.EQUAL
        return 1 - (2 * self.standard.beta if equal else self.standard.alpha)

    def interval(self) -> tuple[float, float]:
        """The values that are not ruled out, and the mean."""
        edge = self.standard.margin if self.verdict is Verdict.EQUAL else self._edge
        low, high = max(-edge, self._least(1)), min(edge, -self._least(-1))
        return min(self.mean, low), max(self.mean, high)

    def _least(self, sign: int) -> float:
        needed = -math.log((1 - self.confidence) / 2)
        low, high = -self._edge, self._edge
        for _ in range(20 + int(math.log2(self._edge / self._bound))):
            middle = (low + high) / 2
            won = sum(n * self._gain(bet, sign * x, middle) for (bet, x), n in self._bets.items())
            low, high = (middle, high) if won >= needed else (low, middle)
        return low

    def _gain(self, bet: float, difference: float, value: float) -> float:
        """From betting that the mean is above this value."""
        most_lost = self._bound + value
        if bet * most_lost > _MOST_AT_RISK:
            bet = _MOST_AT_RISK / most_lost
        return math.log1p(bet * (difference - value))

    def _next_bet(self) -> float:
        """Kelly's bet on a difference of the margin, which makes this Wald's test in the long run,
        or on a larger one once that is plain. It must not depend on the deal to come."""
        spread = self._squares - self._sum * self.mean
        variance = (spread + self._bound**2) / (self.deals + 3)  # With three imagined deals.
        error = math.sqrt(variance / (self.deals + 1))
        gap = max(self.standard.margin, abs(self.mean) - 2.5 * error)
        return _STEP ** round(math.log(gap / (variance + gap**2), _STEP))


class RobustTest(SequentialTest):
    """Of differences that lie between -`edge` and `edge`, and rarely over `bound` from the mean."""

    def __init__(self, bound: float, edge: float, standard: Standard) -> None:
        super().__init__(bound, standard)
        self._edge = edge

    def _gain(self, bet: float, difference: float, value: float) -> float:
        bound = self._bound
        capped = max(-bound, min(bound, difference - value))
        return math.log1p(min(bet, _MOST_AT_RISK / bound) * capped)
