"""TrueSkill's update for players on their own, whose factor graph is a plain chain.

`trueskill.rate` builds a graph of objects for each game, which took a sixth of a tournament's time.
This passes the same messages through the library's own functions, and a test holds it to the
library's results.
"""

import math
import warnings
from collections.abc import Sequence

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Python 3.12 and later warn about an escape in its source.
    import trueskill

# A bot's version never changes, so nothing is added to its uncertainty between games.
TRUESKILL = trueskill.TrueSkill(tau=0, draw_probability=0.01)
_LUCK = TRUESKILL.beta**2
_MARGIN = trueskill.calc_draw_margin(TRUESKILL.draw_probability, 2, TRUESKILL)
_SWEEPS, _SETTLED = 10, 1e-5
_GREATEST_UPSET = 8  # Standard deviations. Beyond, the library's functions lose their precision.


def update(
    ratings: Sequence[tuple[float, float]], ranks: Sequence[int]
) -> list[tuple[float, float]]:
    """Each (mu, sigma) after a game, given best first. A huge upset raises FloatingPointError."""
    # A belief about a performance is a Gaussian, kept as (precision, precision × mean).
    priors = [(1 / (sigma**2 + _LUCK), mu / (sigma**2 + _LUCK)) for mu, sigma in ratings]
    from_above, from_below = [(0.0, 0.0)] * len(ratings), [(0.0, 0.0)] * len(ratings)
    links = range(len(ratings) - 1)
    for _ in range(_SWEEPS):
        change = 0.0
        for upper in (*links, *links[-2:0:-1]):
            lower = upper + 1
            to_upper, from_above[lower] = _compare(
                priors[upper][0] + from_above[upper][0],
                priors[upper][1] + from_above[upper][1],
                priors[lower][0] + from_below[lower][0],
                priors[lower][1] + from_below[lower][1],
                tied=ranks[upper] == ranks[lower],
            )
            change = max(change, abs(to_upper[1] - from_below[upper][1]))
            from_below[upper] = to_upper
        if change < _SETTLED:
            break
    after = []
    for (mu, sigma), above, below in zip(ratings, from_above, from_below, strict=True):
        precision, weighted = above[0] + below[0], above[1] + below[1]
        through_luck = 1 / (1 + _LUCK * precision)
        total = sigma**-2 + through_luck * precision
        after.append(((mu / sigma**2 + through_luck * weighted) / total, total**-0.5))
    return after


def _compare(
    upper_precision: float,
    upper_weighted: float,
    lower_precision: float,
    lower_weighted: float,
    tied: bool,
) -> tuple[tuple[float, float], tuple[float, float]]:
    """What the order of two neighbours says of each one's performance."""
    upper, lower = upper_weighted / upper_precision, lower_weighted / lower_precision
    variance = 1 / upper_precision + 1 / lower_precision
    spread = math.sqrt(variance)
    lead, margin = (upper - lower) / spread, _MARGIN / spread
    if tied:
        v, w = TRUESKILL.v_draw(lead, margin), TRUESKILL.w_draw(lead, margin)
    else:
        v = TRUESKILL.v_win(lead, margin)
        w = v * (v + lead - margin)
    if not 0 <= w < 1 or (abs(lead) if tied else -lead) > _GREATEST_UPSET:
        raise FloatingPointError
    left_upper, left_lower = variance - w / upper_precision, variance - w / lower_precision
    return (
        (w / left_upper, (w * upper + v * spread) / left_upper),
        (w / left_lower, (w * lower - v * spread) / left_lower),
    )
