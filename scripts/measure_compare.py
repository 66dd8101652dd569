"""The games that `compare` needs on real bots, beside those of a test of fixed size.

`python scripts/measure_compare.py [DEALS]` plays that many deals of `greedy` against a copy that
sometimes moves at random, as `compare` seats them. Its test then runs 1,000 times on deals drawn
from those, with the margin set to their mean difference, so that the two match exactly.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from simulate_compare import RUNS, simulate

from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.program import bundled
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, play_match
from ryzykanci_referee.rating.sequential import Standard, Verdict
from ryzykanci_referee.runs.compare.design import Design

SEATS, DEALS = 4, 3000
CARELESS = """
from ryzykanci import run
from ryzykanci_bots.greedy_bot import Greedy

class Careless(Greedy):
    def choose(self, view, moves):
        if self.random.random() < 0.04:
            return self.random.choice(moves)
        return super().choose(view, moves)

run(Careless)
"""


def differences(design: Design, deals: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "careless.py")
        path.write_text(CARELESS)
        programs = bundled("greedy"), find_program(str(path))
        game_settings = GameSettings(Clock(move_ms=1000))
        records = play_match(
            Match(programs, 1, deals, game_settings, seatings=design.seatings)
        ).records
    assert not any(record.forfeits for record in records)
    starts = range(0, len(records), design.games)
    return [design.lead(records[n : n + design.games])[0] / design.seats_held for n in starts]


def fixed_size(standard: Standard, sides: int) -> float:
    """On independent deals, a game adds 2/SEATS or takes it off, as NEW or OLD wins it."""
    quantile = statistics.NormalDist().inv_cdf
    errors = quantile(1 - standard.alpha / sides) + quantile(1 - standard.beta)
    return (errors * 2 / SEATS / standard.margin) ** 2


def main() -> None:
    design = Design.of(SEATS, 0)
    played = differences(design, int(sys.argv[1]) if len(sys.argv) > 1 else DEALS)
    mean, error = statistics.mean(played), statistics.stdev(played) / len(played) ** 0.5
    print(f"{len(played):,} deals: a difference of {mean:.4f}, with standard error {error:.4f}")
    if mean < 2 * error:
        sys.exit("That may be no difference at all. Play more deals.")
    standard = Standard(margin=mean)
    verdicts, games = simulate(design, lambda random: random.choice(played), standard, RUNS)
    print(
        f"compare: {games:,.0f} games on average, better in {verdicts[Verdict.BETTER] / RUNS:.1%}"
    )
    for sides in 2, 1:
        fixed = fixed_size(standard, sides)
        print(f"fixed size, {sides}-sided: {fixed:,.0f} games, so a ratio of {games / fixed:.2f}")


if __name__ == "__main__":
    main()
