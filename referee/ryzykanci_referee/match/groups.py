"""Dividing a large field into groups several times, so that few bots share a group twice."""

from collections import Counter
from random import Random


def draw_groups(
    bots: int, size: int, unit: int, draws: int, random: Random
) -> list[list[list[int]]]:
    """Each draw's groups have at most `size` bots. `bots` and all sizes are multiples of `unit`."""
    count = -(-bots // size)
    share, extra = divmod(bots // unit, count)
    sizes = [unit * (share + (number < extra)) for number in range(count)]
    met: list[Counter[int]] = [Counter() for _ in range(bots)]
    found = []
    for _ in range(draws):
        groups: list[list[int]] = [[] for _ in sizes]
        for bot in random.sample(range(bots), bots):
            free = [group for group, room in zip(groups, sizes, strict=True) if len(group) < room]
            min(free, key=lambda group: _familiarity(met[bot], group)).append(bot)
        for group in groups:
            for bot in group:
                met[bot].update(group)
        found.append(groups)
    return found


def _familiarity(met: Counter[int], group: list[int]) -> tuple[int, int]:
    return sum(met[other] ** 2 for other in group), len(group)
