from collections import Counter, defaultdict
from itertools import combinations, groupby, permutations

import pytest

from ryzykanci_referee.match.pool import MAX_PROCESSES
from ryzykanci_referee.match.schedule import MAX_DEALS, Schedule
from ryzykanci_referee.runs.lanes import Backlog, Lane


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


def test_a_large_field_plays_in_groups_whose_processes_a_worker_can_keep():
    [cycle] = Schedule.of(100, 4, 3000).cycles()
    groups = defaultdict(set)
    for table, _, group in cycle:
        groups[group].update(table)
    assert {4 * len(bots) for bots in groups.values()} == {MAX_PROCESSES}
    met = {pair for table, _, _ in cycle for pair in combinations(sorted(table), 2)}
    assert 2 * len(met) / 100 > 55

    backlog, lanes = Backlog(iter([[(fixture, fixture) for fixture in cycle]])), [Lane(), Lane()]
    played = [[], []]
    for turn in range(len(cycle)):
        played[turn % 2].append(backlog.take(lanes[turn % 2]))
    assert backlog.take(lanes[0]) is None and sorted(played[0] + played[1]) == sorted(cycle)
    visits = sum(len(list(groupby(lane, lambda fixture: fixture.group))) for lane in played)
    assert visits <= len(groups) + 1


@pytest.mark.parametrize(("games", "tables"), [(1800, 33), (18_000, 66)])
def test_a_short_tournament_has_fewer_tables_and_all_bots_still_meet(games, tables):
    played = [table for table, _ in matches(12, 4, games)]
    met = Counter(pair for table in played for pair in combinations(sorted(table), 2))
    assert (len(played), len(met)) == (tables, 66)
    assert max(met.values()) - min(met.values()) <= 2
