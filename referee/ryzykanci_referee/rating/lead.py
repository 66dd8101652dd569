"""The measure of `--by score` and of a review."""

from collections.abc import Sequence


def lead(scores: Sequence[float], seat: int) -> float:
    """The seat's score minus the other seats' mean."""
    return scores[seat] - (sum(scores) - scores[seat]) / (len(scores) - 1)
