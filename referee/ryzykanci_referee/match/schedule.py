"""Who sits with whom, and for how many deals. The same arguments give the same schedule.

A round is the fewest tables that hold every bot equally often. Each table is a match, which
rotates the seats, so after any whole round every bot has had each seat equally often.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from random import Random
from typing import NamedTuple

from ryzykanci_referee.match.groups import draw_groups
from ryzykanci_referee.match.pool import MAX_PROCESSES

Table = tuple[int, ...]

MAX_DEALS = 1024
MAX_CYCLE = 24
"""In rounds. A leg with few deals is slow, so a large field does not play every table."""
_SMALL_FIELD, _SMALL_FIELD_TRIES = 8, 8
_SHORT_DEALS, _MANY_MATCHES = 64, 8
_FEW_DEALS = 8
"""With fewer in a leg, most of its time goes to sending messages."""
_MIN_GROUPS, _MIN_DRAWS = 5, 5
_EFFORT, _GROUP_EFFORT = 3, 12
"""The search's steps for each place at a table."""
_GROUP_MET = 0.8
"""The share of its group that a bot meets. With more, it would meet many of them twice."""
_GROUP_ROUNDS = 1.25
"""Groups repeat some meetings, so they need more rounds to give as many opponents."""


class Fixture(NamedTuple):
    table: Table
    deals: int
    group: int
    """Fixtures of one group share a few bots. A field that is not divided is one group."""


@dataclass(frozen=True)
class Schedule:
    bots: int
    seats: int
    deals: int
    """Summed over the rounds."""

    @classmethod
    def of(cls, bots: int, seats: int, games: int) -> "Schedule":
        """The shortest schedule with at least that many games."""
        return cls(bots, seats, -(-games // math.lcm(bots, seats)))

    @property
    def games(self) -> int:
        return self.deals * math.lcm(self.bots, self.seats)

    @property
    def has_groups(self) -> bool:
        """A large field plays in groups, so that a worker can keep a group's processes alive."""
        return self.bots >= _MIN_GROUPS * _group_size(self.seats)

    @property
    def rounds(self) -> int:
        """How many different rounds there are."""
        length = cycle_length(self.bots, self.seats)
        if self.has_groups:
            length = math.ceil(_GROUP_ROUNDS * length)
        elif self.bots > _SMALL_FIELD and self.deals < _FEW_DEALS * length:
            length = cycle_length(self.bots, self.seats, follows=1)
        return min(self.deals, length)

    def cycles(self) -> Iterator[list[Fixture]]:
        """The matches, in lists that each go through all the tables once."""
        length = self.rounds
        rounds = self._grouped_rounds(length) if self.has_groups else self._rounds(length)
        matches = length * len(rounds[0])
        repeats = max(
            -(-self.deals // (length * MAX_DEALS)),
            # With few tables, cut them up so that there is work for several cores.
            min(_MANY_MATCHES // matches, self.deals // (length * _SHORT_DEALS)),
        )
        share, extra = divmod(self.deals, repeats * length)
        for repeat in range(repeats):
            yield [
                Fixture(table, share + (repeat * length + index < extra), group)
                for index, tables in enumerate(rounds)
                for table, group in tables
            ]

    def _rounds(self, count: int) -> list[list[tuple[Table, int]]]:
        rounds = mixed_rounds(self.bots, self.seats, count)
        return [[(table, 0) for table in tables] for tables in rounds]

    def _grouped_rounds(self, count: int) -> list[list[tuple[Table, int]]]:
        """The groups are drawn several times, and the rounds take turns among those draws."""
        bots, seats, size, random = self.bots, self.seats, _group_size(self.seats), Random(0)
        copies = _copies(bots, seats)
        rounds_a_draw = max(1, int(_GROUP_MET * (size - 1) / (seats - 1) / copies))
        draw_count = min(count, max(_MIN_DRAWS, -(-count // rounds_a_draw)))
        draws = draw_groups(bots, size, seats // copies, draw_count, random)
        lines = [group for index in range(count) for group in draws[index % draw_count]]
        effort = max(_EFFORT, _GROUP_EFFORT // copies)
        found, groups = iter(_search(lines, seats, copies, random, effort)), len(draws[0])
        return [
            [
                (table, index % draw_count * groups + n)
                for n in range(groups)
                for table in next(found)
            ]
            for index in range(count)
        ]


def _group_size(seats: int) -> int:
    """Each bot has a process for each seat."""
    return MAX_PROCESSES // seats // seats * seats


def _copies(bots: int, seats: int) -> int:
    """How many tables each bot has in a round."""
    return seats // math.gcd(bots, seats)


def cycle_length(bots: int, seats: int, follows: int = 2) -> int:
    """Enough rounds for every bot to follow every other that often, or for every table there is."""
    places = math.lcm(bots, seats)
    every_table = math.perm(bots, seats) // places
    return min(MAX_CYCLE, every_table, math.lcm(follows * bots * (bots - 1), places) // places)


def mixed_rounds(bots: int, seats: int, count: int) -> list[list[Table]]:
    """Rounds in which opponents and seat orders repeat little, found by a few local searches."""
    random = Random(0)
    tries = []
    for _ in range(_SMALL_FIELD_TRIES if bots <= _SMALL_FIELD else 1):
        rounds = _search([range(bots)] * count, seats, _copies(bots, seats), random)
        tries.append((_unevenness(bots, rounds), rounds))
        if tries[-1][0] == (0, 0):
            break
    return min(tries)[1]


def _unevenness(bots: int, rounds: list[list[Table]]) -> tuple[int, ...]:
    """How uneven the counts are of who meets whom, and of who follows whom. 0 is the best."""
    tables = [table for tables in rounds for table in tables]
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    followed = Counter((table[i - 1], bot) for table in tables for i, bot in enumerate(table))
    excess = []
    for counts, pairs in ((met, math.comb(bots, 2)), (followed, math.perm(bots, 2))):
        share, extra = divmod(counts.total(), pairs)
        least = pairs * share**2 + extra * (2 * share + 1)
        excess.append(sum(count**2 for count in counts.values()) - least)
    return tuple(excess)


def _search(
    fields: Sequence[Sequence[int]], seats: int, copies: int, random: Random, effort: int = _EFFORT
) -> list[list[Table]]:
    """A round for each field: first who sits with whom, and then in which order."""
    rounds = []
    for field in fields:
        line = random.sample(field, len(field)) * copies
        rounds.append([tuple(line[i : i + seats]) for i in range(0, len(line), seats)])
    if len(fields[0]) > seats:
        _spread(rounds, _company, random, effort)
    alone = [[table] for tables in rounds for table in tables]
    _spread(alone, _order, random)
    ordered = (table for [table] in alone)
    return [[next(ordered) for _ in tables] for tables in rounds]


def _spread(
    groups: list[list[Table]],
    traits: Callable[[Table], list[Hashable]],
    random: Random,
    effort: int = _EFFORT,
) -> None:
    """Exchange bots within each group of tables, so that the tables share few traits."""
    seen = Counter(trait for tables in groups for table in tables for trait in traits(table))

    def replace(old: Sequence[Table], new: Sequence[Table]) -> int:
        """Count the new tables in place of the old. Returns the change in repeats."""
        change = 0
        for trait in chain.from_iterable(map(traits, old)):
            seen[trait] -= 1
            change -= seen[trait]
        for trait in chain.from_iterable(map(traits, new)):
            change += seen[trait]
            seen[trait] += 1
        return change

    seats = len(groups[0][0])
    places = sum(map(len, groups)) * seats
    steps = max(min(2 * places**2, 4000), effort * places)
    for step in range(steps):
        tables = random.choice(groups)
        a, b = random.randrange(len(tables)), random.randrange(len(tables))
        changed = _exchange(tables, a, random.randrange(seats), b, random.randrange(seats))
        if all(len(set(table)) == seats for table in changed.values()):
            old, new = [tables[index] for index in changed], list(changed.values())
            # Taking some worse steps early on gets it out of dead ends.
            if replace(old, new) <= random.expovariate(1) * (1 - step / steps):
                for index, table in changed.items():
                    tables[index] = table
            else:
                replace(new, old)


def _exchange(tables: Sequence[Table], a: int, i: int, b: int, j: int) -> dict[int, Table]:
    changed = {index: list(tables[index]) for index in (a, b)}
    changed[a][i], changed[b][j] = changed[b][j], changed[a][i]
    return {index: tuple(table) for index, table in changed.items()}


def _company(table: Table) -> list[Hashable]:
    bots = tuple(sorted(table))
    return [bots, *combinations(bots, 2)]


def _order(table: Table) -> list[Hashable]:
    """The circle, and who follows whom."""
    first = table.index(min(table))
    return [table[first:] + table[:first], *((table[i - 1], bot) for i, bot in enumerate(table))]
