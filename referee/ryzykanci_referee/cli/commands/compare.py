"""`ryzykanci compare`"""

import math
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.bots.build.cache import UserCache
from ryzykanci_referee.cli import options, report
from ryzykanci_referee.cli.terminal import err, plain, print_json, quoted, remark, say, stop_signals
from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.executors.factory import open_executor
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.rating.sequential import SequentialTest, Standard, Verdict
from ryzykanci_referee.rating.standings import Standing
from ryzykanci_referee.replays.files import ReplayFolder
from ryzykanci_referee.runs.comparison import BadDeal, Comparison, Design
from ryzykanci_referee.runs.revision import find_revised
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted

MOST_GAMES = 500_000
_BOT = "A bundled name, a .py file, or a folder with a bot.toml"


def compare(
    new: Annotated[str, Argument(metavar="NEW", help=f"{_BOT}.")],
    old: Annotated[
        str, Argument(metavar="OLD", help="Like NEW. Either can be a git revision: mybot@HEAD~1")
    ],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="BOT",
            help="An opponent that both play against. Repeat it for more.",
            show_default="each other",
        ),
    ] = None,
    seats: Annotated[int, Option(help="Players at a table, 2 to 5.")] = 4,
    games: Annotated[
        int, Option(min=1, metavar="MAX", help="Stop as undecided after this many games.")
    ] = MOST_GAMES,
    margin: Annotated[
        float, Option(help="The smallest difference in win rate that matters.")
    ] = Standard.margin,
    alpha: Annotated[
        float, Option(help="The allowed chance of calling equal bots better or worse.")
    ] = Standard.alpha,
    beta: Annotated[
        float, Option(help="The allowed chance of missing a difference of --margin.")
    ] = Standard.beta,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    seed: options.Seed = None,
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    replays: options.Replays = None,
    overwrite: options.Overwrite = False,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Play the same deals with two bots, until it is clear which wins more."""
    options.check_seats(seats, "Change --seats.")
    for flag, value, limit in ("margin", margin, 1), ("alpha", alpha, 0.5), ("beta", beta, 0.5):
        if not 1e-9 <= value < limit:
            raise BadInput(f"--{flag} must be above 0 and below {limit}. For 3%, give 0.03.")
    design = Design.of(seats, len(against or ()))
    if games < design.games:
        raise BadInput(f"One deal takes {design.games} games here. Raise --games to at least that.")
    programs = options.named_apart([find_revised(word) for word in (new, old, *(against or ()))])
    game_settings = options.chosen_game_settings(move_ms, reserve_ms, deck)
    seed, jobs = options.chosen_seed(seed), options.chosen_jobs(jobs)
    programs = options.ready_for_executor(programs, sandbox, scheduler)
    names = [program.name for program in programs]
    tally = report.new_tally(names, games, replays, overwrite, logs)
    test = SequentialTest(design.bound, Standard(margin, alpha, beta))
    comparison = Comparison(programs, design, test, seed, game_settings, tally)

    field = ", ".join(names[2:]) or "each other"
    executor = open_executor(jobs, scheduler, UserCache(), remark)
    remark(
        f"{names[0]} and {names[1]} against {field}: {seats} seats, {counted(executor.jobs, 'job')}"
    )
    started = time.perf_counter()
    failure = None
    with stop_signals() as stop, executor, _progress(test, design) as show:
        try:
            comparison.play(
                executor, games // design.games, stop.is_set, lambda: show(executor.games_played)
            )
        except HostFault as fault:
            failure = fault
    seconds = time.perf_counter() - started
    tally.add_logs(executor.late_logs)
    report.write_logs(tally, logs)
    report.report_forfeits(tally)
    worst = [] if failure else _saved(comparison.worst, tally)
    standings = {standing.name: standing for standing in tally.standings.table()}
    rivals = standings[names[0]], standings[names[1]]
    if as_json:
        run = {"games": tally.games, "games_played": executor.games_played, "seconds": seconds}
        print_json(run | {"seed": str(seed)} | _as_json(test, rivals, worst))
    else:
        say(
            f"\n{counted(tally.games, 'game')} in {seconds:.1f} s. Repeat with --seed {seed}", "dim"
        )
        _print_totals(rivals)
        _print_worst(worst, names[0])
        _print_verdict(test, rivals, stop.is_set() or failure is not None)
    if failure:
        raise failure


def _difference(test: SequentialTest) -> str:
    low, high = test.interval()
    # Rounded outwards, so that it holds all that it should.
    ends = f"{math.floor(1000 * low) / 10:+.1f} to {math.ceil(1000 * high) / 10:+.1f}"
    return f"{100 * test.mean:+.1f} points ({100 * test.confidence:g}% interval: {ends})"


@contextmanager
def _progress(test: SequentialTest, design: Design) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the games finished. In a log, one line as they double."""
    told, line = 0, "no deal is complete yet"

    def tell(played: int) -> None:
        nonlocal told, line
        if test.deals > (told if err.is_terminal else 2 * told):
            told = test.deals
            line = f"after {counted(told * design.games, 'game')}: {_difference(test)}"
            if not err.is_terminal:
                remark(f"Win rate {line}")
        if err.is_terminal:
            status.update(plain(f"{played:,} played; {line}"))

    if err.is_terminal:
        with err.status("") as status:
            yield tell
    else:
        yield tell


def _saved(deals: Sequence[BadDeal], tally: Tally) -> list[tuple[BadDeal, list[Path]]]:
    """With the paths of their replays. Without --replays, they go to a temporary folder."""
    if not deals:
        return []
    folder = tally.replays
    if folder is None:
        try:
            folder = ReplayFolder(Path(tempfile.mkdtemp(prefix="ryzykanci-compare-")), tally.games)
            for game in (game for deal in deals for game in deal.games):
                assert game.replay is not None
                folder.save(game.number, game.replay)
        except (OSError, HostFault):
            remark("The worst deals could not be saved in a temporary folder. Try --replays.")
            return []
    return [(deal, [folder.path(game.number) for game in deal.games]) for deal in deals]


def _as_json(
    test: SequentialTest, rivals: Sequence[Standing], worst: Sequence[tuple[BadDeal, list[Path]]]
) -> dict[str, object]:
    new, old = (
        {
            "name": rival.name,
            "seats": rival.games,
            "wins": rival.wins,
            "forfeits": rival.forfeits,
            "mean_score": rival.mean_score,
        }
        for rival in rivals
    )
    return {
        "verdict": test.verdict,
        "deals": test.deals,
        "difference": test.mean,
        "interval": test.interval(),
        "confidence": test.confidence,
        "new": new,
        "old": old,
        "worst_deals": [
            {"deal": deal.number, "replays": list(map(str, paths))} for deal, paths in worst
        ],
    }


def _print_totals(rivals: Sequence[Standing]) -> None:
    table = report.new_table("Seats held", "Wins", "Win rate", "Mean score", "Forfeits", first="")
    for role, rival in zip(("NEW", "OLD"), rivals, strict=True):
        table.add_row(
            role,
            plain(rival.name, "bold"),
            f"{rival.games:,}",
            f"{rival.wins:,}",
            f"{rival.wins / max(1, rival.games):.1%}",
            f"{rival.mean_score:.1f}",
            plain(f"{rival.forfeits:,}", "red" if rival.forfeits else ""),
        )
    say()
    report.print_table(table)


def _print_worst(worst: Sequence[tuple[BadDeal, list[Path]]], new: str) -> None:
    if worst:
        say(f"\nThe games where {new} did worst, each with the same deal for the other bot:")
    for deal, paths in worst:
        say(f"  Deal {deal.number}: {deal.wins:+} in wins and {deal.points:+} in score")
        for path in paths:
            say(f"    ryzykanci replay {quoted(path)}", "dim")


def _print_verdict(test: SequentialTest, rivals: Sequence[Standing], stopped: bool) -> None:
    new, old = (rival.name for rival in rivals)
    margin = f"{100 * test.standard.margin:g} points"
    advice = "It was stopped early." if stopped else "Raise --games or --margin."
    words, colour = {
        Verdict.BETTER: (f"{new} is better than {old}.", "green"),
        Verdict.WORSE: (f"{new} is worse than {old}.", "red"),
        Verdict.EQUAL: (f"{new} and {old} are equal, to within {margin}.", ""),
        Verdict.UNDECIDED: (f"Undecided: too few games to tell. {advice}", "yellow"),
    }[test.verdict]
    say(f"\nDifference in win rate: {_difference(test)}")
    say(words, f"bold {colour}")
    for rival in rivals:
        if rival.forfeits:
            lost = counted(rival.forfeits, "forfeit")
            say(f"{rival.name} had {lost}, counted as lost. Fix that, and compare again.", "red")
