"""The games that `compare` needs on real bots, and how often it errs, by wins and by score.

`python scripts/measure_compare.py [DEALS] [CHANCE] [SEATS]` plays that many deals of `greedy`
against a copy that moves at random with that chance, as `compare` seats them. Each test then runs
1,000 times on deals drawn from those.
"""

import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from simulate_compare import RUNS, simulate

from ryzykanci_referee.bots.program import bundled
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.match.match import Match, play_match
from ryzykanci_referee.rating.sequential import Standard, Verdict
from ryzykanci_referee.runs.compare.design import MARGINS, By, Design
from ryzykanci_referee.runs.naming import find_bot

DEALS, CHANCE, SEATS = 3000, 0.04, 4
CARELESS = """
import os

from ryzykanci import run
from ryzykanci_bots.greedy_bot import Greedy

class Careless(Greedy):
    def choose(self, view, moves):
        if self.random.random() < float(os.environ["CHANCE"]):
            return self.random.choice(moves)
        return super().choose(view, moves)

run(Careless)
"""


@dataclass(frozen=True)
class Measured:
    mean: float
    games: float
    """On average, with the margin set to `mean`."""
    games_by_default: float
    """With the default margin."""
    found: float
    """How often the verdict is `better`, with the margin set to `mean`."""
    false_alarms: float
    """How often it is `better` or `worse`, on deals that are changed to have the mean 0."""


def differences(design: Design, deals: int, chance: float) -> dict[By, list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "careless.py")
        path.write_text(CARELESS)
        programs = bundled("greedy"), find_bot(f"{path}:CHANCE={chance}")
        game_settings = GameSettings(Clock(move_ms=1000))
        records = play_match(
            Match(programs, 1, deals, game_settings, seatings=design.seatings)
        ).records
    assert not any(record.forfeits for record in records)
    starts = range(0, len(records), design.games)
    return {by: [design.difference(by, records[n : n + design.games]) for n in starts] for by in By}


def measure(design: Design, by: By, played: Sequence[float]) -> Measured:
    mean = statistics.fmean(played)

    def drawn(margin: float, deals: Sequence[float] = played) -> tuple[dict[Verdict, int], float]:
        return simulate(design, lambda random: random.choice(deals), Standard(margin), RUNS, by)

    verdicts, games = drawn(mean)
    # Moved scores keep their skew, which is the harder test. Wins must stay within their bounds.
    mirrored = [*played, *(-difference for difference in played)]
    equals, _ = drawn(mean, mirrored if by is By.WINS else [d - mean for d in played])
    alarms = equals[Verdict.BETTER] + equals[Verdict.WORSE]
    return Measured(
        mean, games, drawn(MARGINS[by])[1], verdicts[Verdict.BETTER] / RUNS, alarms / RUNS
    )


def fixed_size(standard: Standard, seats: int, sides: int) -> float:
    """On independent deals, a game adds 2/seats or takes it off, as NEW or OLD wins it."""
    quantile = statistics.NormalDist().inv_cdf
    errors = quantile(1 - standard.alpha / sides) + quantile(1 - standard.beta)
    return (errors * 2 / seats / standard.margin) ** 2


def main(deals: float = DEALS, chance: float = CHANCE, seats: float = SEATS) -> None:
    design, measured = Design.of(int(seats), 0), {}
    for by, played in differences(design, int(deals), chance).items():
        error = statistics.stdev(played) / len(played) ** 0.5
        if statistics.fmean(played) < 2 * error:
            sys.exit("That may be no difference at all. Play more deals.")
        m = measured[by] = measure(design, by, played)
        print(
            f"By {by}: a difference of {m.mean:.4f}, with standard error {error:.4f}. "
            f"{m.games:,.0f} games, or {m.games_by_default:,.0f} at the default margin. "
            f"Better in {m.found:.1%}. False alarms in {m.false_alarms:.1%}."
        )
    wins, score = measured[By.WINS], measured[By.SCORE]
    by_default = score.games_by_default / wins.games_by_default
    print(f"Score to wins: {score.games / wins.games:.2f}, or {by_default:.2f} at default margins")
    for sides in 2, 1:
        fixed = fixed_size(Standard(wins.mean), int(seats), sides)
        print(f"Wins to a fixed size of {fixed:,.0f}, {sides}-sided: {wins.games / fixed:.2f}")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
