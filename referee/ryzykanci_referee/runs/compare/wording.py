"""A comparison's numbers in words, for the terminal and for reports."""

import math

from ryzykanci_referee.rating.sequential import SequentialTest
from ryzykanci_referee.runs.compare.design import MOST_POINTS, By

MEASURES = {By.WINS: "win rate", By.SCORE: "score lead"}
SCALES = {By.WINS: 100, By.SCORE: 1}
"""A win rate is shown in percentage points."""
_DECIMALS = {By.WINS: 1, By.SCORE: 2}


def difference_words(test: SequentialTest, by: By) -> str:
    scale, decimals = SCALES[by], _DECIMALS[by]
    steps = 10**decimals
    mean, interval = f"{scale * test.mean:+.{decimals}f}", test.interval()
    if MOST_POINTS in map(abs, interval):
        return f"{mean} points (too few games for an interval)"
    low, high = (scale * steps * end for end in interval)
    # Rounded outwards, so that it holds all that it should.
    ends = f"{math.floor(low) / steps:+.{decimals}f} to {math.ceil(high) / steps:+.{decimals}f}"
    return f"{mean} points ({100 * test.confidence:g}% interval: {ends})"
