from collections import Counter
from itertools import combinations, permutations

import pytest

from ryzykanci_referee.match.schedule import MAX_DEALS, Schedule


def matches(bots, seats, games):
    return [match[:2] for cycle in Schedule.of(bots, seats, games).cycles() for match in cycle]


@pytest.mark.parametrize("games", [1, 100, 50_000])
@pytest.mark.parametrize(
    ("bots", "seats"), [(2, 2), (3, 2), (4, 4), (5, 4), (6, 4), (7, 5), (200, 4)]
)
def test_every_bot_plays_equally_often(bots, seats, games):
    played = Counter()
    for table, deals in matches(bots, seats, games):
        assert len(set(table)) == seats and 1 <= deals <= MAX_DEALS
        played.update(dict.fromkeys(table, deals))
    assert len(played) == bots and len(set(played.values())) == 1
    assert games <= played.total() == Schedule.of(bots, seats, games).games < games + bots * seats


@pytest.mark.parametrize(
    ("bots", "seats", "games"),
    [
        (3, 3, 60),
        (4, 4, 24),
        (4, 3, 24),
        (5, 4, 120),
        (5, 5, 120),
        (6, 4, 360),
        (5, 2, 20),
        (7, 3, 84),
    ],
)
def test_small_fields_meet_and_follow_each_other_equally_often(bots, seats, games):
    met, followed = Counter(), Counter()
    for table, deals in matches(bots, seats, games):
        for pair in combinations(sorted(table), 2):
            met[pair] += deals
        for pair in zip(table, table[1:] + table[:1], strict=True):
            followed[pair] += deals
    assert len({met[pair] for pair in combinations(range(bots), 2)}) == 1
    assert len({followed[pair] for pair in permutations(range(bots), 2)}) == 1


def test_a_large_field_rarely_meets_twice():
    met = Counter(
        pair for table, _ in matches(200, 4, 2000) for pair in combinations(sorted(table), 2)
    )
    assert len(met) > 0.99 * met.total()
