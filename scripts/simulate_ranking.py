"""How well a default tournament ranks bots of known strength, against a slower, plain schedule.

A bot's showing in a game is its strength plus luck, and both have the same spread. In the second
column of figures, each pair of bots also has an edge over each other, with 0.3 of that spread.
"""

import statistics
import sys
from random import Random

from ryzykanci_referee.match.schedule import Fixture, Schedule, cycle_length
from ryzykanci_referee.rating.standings import Standing, Standings

SEATS, GAMES_EACH, EDGE = 4, 600, 0.3


class Plain(Schedule):
    """No groups, and as many tables in a short tournament as in a long one."""

    has_groups = False

    @property
    def rounds(self) -> int:
        return cycle_length(self.bots, self.seats)


def rank_error(count: int, cycles: list[list[Fixture]], edge: float, seed: int) -> float:
    """The mean distance, in places, between a bot's rank and its true rank."""
    random, bots = Random(seed), range(count)
    strengths = [random.gauss() for _ in bots]
    luck = [[random.gauss(0, edge / 2**0.5) for _ in bots] for _ in bots]
    edges = [[luck[a][b] - luck[b][a] for b in bots] for a in bots]
    standings = Standings({bot: Standing(str(bot)) for bot in bots})
    for cycle in cycles:
        for game in range(SEATS * max(fixture.deals for fixture in cycle)):
            for table in (fixture.table for fixture in cycle if game < SEATS * fixture.deals):
                shown = [
                    strengths[a] + sum(edges[a][b] for b in table) / (SEATS - 1) + random.gauss()
                    for a in table
                ]
                standings.rate(table, [1 + sum(other > own for other in shown) for own in shown])
    true = sorted(bots, key=lambda bot: -strengths[bot] - sum(edges[bot]) / (len(bots) - 1))
    ranked = [int(standing.name) for standing in standings.table()]
    return statistics.fmean(abs(true.index(bot) - place) for place, bot in enumerate(ranked))


def main(bots_in_all: int = 4000) -> None:
    print("Bots | Schedule | Rank error | With edges")
    for bots in (12, 100, 200):
        runs = bots_in_all // bots
        for name, kind in (("default", Schedule), ("plain", Plain)):
            cycles, cells = list(kind.of(bots, SEATS, GAMES_EACH * bots // SEATS).cycles()), []
            for edge in (0, EDGE):
                errors = [rank_error(bots, cycles, edge, seed) for seed in range(runs)]
                margin = 2 * statistics.stdev(errors) / runs**0.5
                cells.append(f"{statistics.fmean(errors):.2f} ± {margin:.2f}")
            print(bots, name, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
