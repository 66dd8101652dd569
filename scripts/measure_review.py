"""How good and how quick `review` is. Every run repeats, and uses one core.

python scripts/measure_review.py blunders [GAMES]   Does it find a planted blunder?
python scripts/measure_review.py false [GAMES]      Are the mistakes that it reports real?
python scripts/measure_review.py chances [GAMES]    Are its chances to win right?
python scripts/measure_review.py trust [GAMES]      Which TRUST makes them best?
python scripts/measure_review.py time [GAMES]       What does the command cost for one seat?

The games have 2, 3, 4 and 5 seats in turn.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import fmean

from ryzykanci import Bot, FaceThreat, Move, State, View, score
from ryzykanci.rules.replay import Replay
from ryzykanci_bots.expert_bot import Expert
from ryzykanci_bots.greedy_bot import Greedy
from ryzykanci_referee.review.chances import TRUST, as_seat_knows
from ryzykanci_referee.review.game import between_rounds, find_mistakes, is_charted
from ryzykanci_referee.review.judge import measure_gain
from ryzykanci_referee.review.model import PLAYOUTS, Mistake
from ryzykanci_referee.review.turns import turns

SEAT_COUNTS = (2, 3, 4, 5)
BLUNDER_POINTS = 5
BLUNDER_CHANCE = 0.15
CHECK_WORLDS = 5000
SHARE_OF_MOMENTS = 0.15
"""The points of one game's charts share an outcome, so more of them would add little."""


class QuickExpert(Expert):
    playouts = 100


Blunder = Callable[[Bot, View, list[Move], Move], Move | None]
"""Given a decision and the bot's own choice, a much worse move, if there is one."""


def worst_threat(bot: Bot, view: View, moves: list[Move], chosen: Move) -> Move | None:
    """By the rules alone: the threat that banks the fewest points, if that is 5 or more fewer."""

    def banked(move: Move) -> float:
        assert isinstance(move, FaceThreat)
        scores = []
        for lost in move.threat.outcomes(view.expedition, move.position):
            kept = list(view.expedition)
            for card in lost:
                kept.remove(card)
            scores.append(score([*view.treasure, *kept]))
        return fmean(scores)

    if not isinstance(chosen, FaceThreat):
        return None
    worst = min(moves, key=banked)
    return worst if banked(chosen) - banked(worst) >= BLUNDER_POINTS else None


def worst_move(bot: Bot, view: View, moves: list[Move], chosen: Move) -> Move | None:
    """By another policy than the review's, and by other samples: the worst move of any other kind,
    if it lowers the chance to win by 15 points or more."""
    if isinstance(chosen, FaceThreat):
        return None
    estimates = dict(zip(moves, bot.evaluate(view, moves, 60, "simple"), strict=True))
    worst = min(moves, key=lambda move: estimates[move].win)
    own, other = bot.evaluate(view, [chosen, worst], 500, "simple")
    return worst if own.win - other.win >= BLUNDER_CHANCE else None


def play(
    kind: type[Bot], seed: int, blunder: Blunder | None = None
) -> tuple[Replay, int, int | None]:
    """A game between copies of a bot, a seat, and the event in which that seat blundered.

    It blunders at its first chance from a random round on.
    """
    random, seat_count = Random(seed), SEAT_COUNTS[seed % len(SEAT_COUNTS)]
    seat, first_round, planted = random.randrange(seat_count), random.randint(1, 3), None
    state, told = State(seat_count, seed), [0] * seat_count
    bots = [kind() for _ in range(seat_count)]
    for number, bot in enumerate(bots):
        bot.seat, bot.seat_count, bot.random = number, seat_count, Random(random.getrandbits(64))
    while moves := list(state.legal_moves):
        move = moves[0]
        if len(moves) > 1:
            bot, view = bots[state.seat], state.view(state.seat)
            bot.knowledge.observe(state.history(bot.seat, told[bot.seat]))
            told[bot.seat] = len(state.events)
            move = bot.choose(view, moves)
            is_due = planted is None and bot.seat == seat and state.round >= first_round
            if blunder and is_due and (worse := blunder(bot, view, moves, move)):
                move, planted = worse, len(state.events)
        state.apply(move)
    names = tuple(f"bot{number}" for number in range(seat_count))
    return Replay(names, tuple(state.events), state.result(), (0,) * seat_count), seat, planted


def blunder_ranks(
    kind: type[Bot], blunder: Blunder, games: int, playouts: int = PLAYOUTS
) -> Iterator[int | None]:
    """The blunder's place among its seat's mistakes, from 1, in each game that has a blunder."""
    played = (play(kind, seed, blunder) for seed in count())
    for replay, seat, planted in islice((game for game in played if game[2] is not None), games):
        events = [m.event for m in find_mistakes(replay, [seat], playouts=playouts).mistakes]
        yield events.index(planted) + 1 if planted in events else None


def checked_mistakes(
    kind: type[Bot], games: int, playouts: int = PLAYOUTS, worlds: int = CHECK_WORLDS
) -> tuple[int, list[tuple[Mistake, float]]]:
    """The number of decisions, and each mistake with its cost in a larger, separate sample."""
    decisions, checked = 0, []
    for seed in range(games):
        replay, seat, _ = play(kind, seed)
        review = find_mistakes(replay, [seat], playouts=playouts)
        decisions += review.decisions
        by_event = {mistake.event: mistake for mistake in review.mistakes}
        for turn in turns(replay, [seat]):
            if mistake := by_event.get(turn.event):
                gain = measure_gain(turn, mistake.better, worlds, Random(f"check {seed}"))
                checked.append((mistake, gain.mean))
    return decisions, sorted(checked, key=lambda pair: -pair[0].cost)


@dataclass(frozen=True)
class Forecast:
    line: str
    chance: float
    won: bool


def forecasts(
    replays: Iterable[Replay], share: float = SHARE_OF_MOMENTS, trust: float = TRUST
) -> Iterator[Forecast]:
    """A random share of the charts' points within rounds, and all of those between rounds."""
    random = Random(0)
    for replay in replays:
        winner = replay.result.winner
        for turn in turns(replay, range(len(replay.players))):
            if is_charted(turn) and random.random() < share:
                for seat, chance in enumerate(as_seat_knows(turn, trust=trust).wins):
                    line = "own line" if seat == turn.view.seat else "other seats' lines"
                    yield Forecast(line, chance, seat == winner)
        for moment in list(between_rounds(replay))[1:-1]:
            for seat, chance in enumerate(moment.wins):
                yield Forecast("between rounds", chance, seat == winner)


def by_tenth(made: Sequence[Forecast]) -> list[list[Forecast]]:
    return [[f for f in made if min(9, int(10 * f.chance)) == tenth] for tenth in range(10)]


def command_seconds(seat_count: int, games: int) -> dict[str, list[float]]:
    """The CPU seconds of the whole command for the seat of `random`, which errs the most."""
    command = [sys.executable, "-m", "ryzykanci_referee"]
    seconds: dict[str, list[float]] = {"text": [], "--html": []}
    with tempfile.TemporaryDirectory() as folder:

        def run(*words: object) -> float:
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.run([*command, *map(str, words)], check=True, capture_output=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

        bots = ["random", *["greedy"] * (seat_count - 1)]
        run("play", *bots, "--games", games, "--seed", 1, "--move-ms", 5000, "--replays", folder)
        for file in sorted(Path(folder).glob("*.json")):
            review = "review", file, "--bot", "random"
            seconds["text"].append(run(*review))
            seconds["--html"].append(run(*review, "--html", Path(folder, "review.html")))
    return seconds


def print_blunders(games: int = 40) -> None:
    for kind in (QuickExpert, Greedy):
        for blunder in (worst_threat, worst_move):
            ranks = [rank for rank in blunder_ranks(kind, blunder, games) if rank]
            print(
                f"{kind.__name__}, {blunder.__name__}: in {games} games, {len(ranks)} reported, "
                f"{sum(rank <= 3 for rank in ranks)} in the top three, {ranks.count(1)} first",
                flush=True,
            )


def print_false(games: int = 40) -> None:
    decisions, checked = checked_mistakes(QuickExpert, games)
    false = sum(cost <= 0 for _, cost in checked)
    within = sum(abs(mistake.cost - cost) <= 2 * mistake.error + 1e-4 for mistake, cost in checked)
    print(f"{decisions} decisions, {len(checked)} mistakes, {false} of them false")
    print(f"{within} costs are within the stated ± of the check, which has some noise too")
    for name, some in ("all", checked), ("top 10", checked[:10]):
        reported, again = fmean(m.cost for m, _ in some), fmean(cost for _, cost in some)
        print(f"{name}: mean cost {100 * reported:.2f}, and {100 * again:.2f} in the check")


def print_chances(games: int = 2000) -> None:
    made = list(forecasts(play(QuickExpert, seed)[0] for seed in range(games)))
    for line in ["all", *sorted({forecast.line for forecast in made})]:
        print(f"{line}: forecasts, mean chance, share that won, difference")
        for tenth in filter(None, by_tenth([f for f in made if line in ("all", f.line)])):
            said, won = fmean(f.chance for f in tenth), fmean(f.won for f in tenth)
            print(f"{len(tenth):8} {said:7.1%} {won:7.1%} {100 * (won - said):+6.1f}")


def print_trust(games: int = 400) -> None:
    """On other games than those of `chances`."""
    replays = [play(QuickExpert, 10_000 + seed)[0] for seed in range(games)]
    for trust in (0.5, 0.6, TRUST, 0.75, 0.85, 1):
        error = fmean((f.chance - f.won) ** 2 for f in forecasts(replays, trust=trust))
        print(f"TRUST = {trust}: mean squared error {error:.4f}", flush=True)


def print_time(games: int = 3) -> None:
    for seat_count in SEAT_COUNTS:
        for name, seconds in command_seconds(seat_count, games).items():
            print(f"{seat_count} seats, {name}: mean {fmean(seconds):.2f}, most {max(seconds):.2f}")


def main() -> None:
    parts: dict[str, Callable[..., None]] = {
        "blunders": print_blunders,
        "false": print_false,
        "chances": print_chances,
        "trust": print_trust,
        "time": print_time,
    }
    name, *numbers = sys.argv[1:] or [""]
    if name not in parts or len(numbers) > 1 or not all(map(str.isdecimal, numbers)):
        sys.exit(__doc__)
    parts[name](*map(int, numbers))


if __name__ == "__main__":
    main()
