"""How often `compare` errs, on made-up deals whose true difference is known."""

from collections import Counter
from collections.abc import Callable
from random import Random

from ryzykanci_referee.rating.sequential import Standard, Verdict
from ryzykanci_referee.runs.compare.design import By, Design

RUNS = 1000
Draw = Callable[[Random], float]


def against_each_other(seats: int, difference: float, alike: float) -> Draw:
    """In a share `alike` of the deals, the same seat wins both games. The rest are independent."""
    edge = difference / (1 - alike) * seats / 4
    first = (seats + 1) // 2 / seats

    def draw(random: Random) -> float:
        if random.random() < alike:
            return 0
        wins = (random.random() < first + edge) + (random.random() < 1 - first + edge)
        return (2 * wins - 2) / seats

    return draw


def against_a_field(seats: int, difference: float, alike: float) -> Draw:
    """From each seat, with a chance of `alike`, both win or both lose."""
    edge = difference / (1 - alike)

    def draw(random: Random) -> float:
        lot = random.random
        apart = [seat for seat in range(seats) if lot() >= alike]
        return sum((lot() < 1 / seats + edge) - (lot() < 1 / seats) for _ in apart) / seats

    return draw


def simulate(
    design: Design, draw: Draw, standard: Standard, runs: int, by: By = By.WINS
) -> tuple[Counter[Verdict], float]:
    """The verdicts and the mean number of games. As in `compare`, it looks after every deal."""
    random, deals = Random(0), 0
    verdicts: Counter[Verdict] = Counter()
    for _ in range(runs):
        test = design.test(by, standard)
        while test.verdict is Verdict.UNDECIDED:
            test.add(draw(random))
        verdicts[test.verdict] += 1
        deals += test.deals
    return verdicts, deals * design.games / runs


def main() -> None:
    standard = Standard()
    print("| Table | True difference | better | worse | equal | Mean games |\n" + "|---" * 6 + "|")
    for seats, field, alike in (4, 0, 0.3), (2, 0, 0.3), (5, 0, 0.9), (4, 1, 0.3):
        model = against_a_field if field else against_each_other
        table = f"{seats} seats, {'a field' if field else 'each other'}, {alike:.0%} alike"
        for difference in 0, standard.margin:
            draw = model(seats, difference, alike)
            verdicts, games = simulate(Design.of(seats, field), draw, standard, RUNS)
            shares = [f"{verdicts[verdict] / RUNS:.1%}" for verdict in list(Verdict)[:3]]
            cells = table, f"{difference:g}", *shares, f"{games:,.0f}"
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
