"""`ryzykanci compare`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options, report, verdicts
from ryzykanci_referee.cli.terminal import (
    TERMINAL,
    print_json,
    quoted,
    say,
    status_line,
    stop_signals,
)
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.rating.sequential import Standard, Verdict
from ryzykanci_referee.runs.compare.comparison import MOST_GAMES, Comparison, chosen_standard
from ryzykanci_referee.runs.compare.design import MARGINS, By
from ryzykanci_referee.runs.compare.duel import BadDeal
from ryzykanci_referee.runs.compare.wording import SCALES
from ryzykanci_referee.runs.options import USUAL_SEATS, RunOptions
from ryzykanci_referee.text import counted


def compare(
    new: Annotated[str, Argument(metavar="NEW", help=f"The changed bot: {options.BOT_HELP}")],
    old: Annotated[str, Argument(metavar="OLD", help="Like NEW. For example: mybot@HEAD~1")],
    against: Annotated[
        list[str] | None,
        Option(
            metavar="BOT",
            help="An opponent that both play against. Repeat it for more.",
            show_default="each other",
        ),
    ] = None,
    seats: options.Seats = USUAL_SEATS,
    games: Annotated[
        int, Option(min=1, metavar="MAX", help="Stop as undecided after this many games.")
    ] = MOST_GAMES,
    by: Annotated[
        By,
        Option(
            case_sensitive=False,
            help="Test the win rate, or the lead in score, which needs fewer games.",
        ),
    ] = By.WINS,
    margin: Annotated[
        float | None,
        Option(
            help="The smallest difference that matters: in win rate, or in points of score.",
            show_default=f"{MARGINS[By.WINS]} by wins, {MARGINS[By.SCORE]} by score",
        ),
    ] = None,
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
    results: options.Results = None,
    overwrite: options.Overwrite = False,
    resume: options.Resume = False,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Play the same deals with two bots, until it is clear which is better."""
    chosen = RunOptions(
        seed=seed,
        move_ms=move_ms,
        reserve_ms=reserve_ms,
        deck=deck,
        sandbox=sandbox,
        jobs=jobs,
        scheduler=scheduler,
        replays=replays,
        results=results,
        overwrite=overwrite,
        resume=resume,
        logs=logs,
    )
    standard = chosen_standard(by, margin, alpha, beta)
    run = Comparison([new, old, *(against or ())], seats, games, by, standard, chosen, TERMINAL)
    with stop_signals() as stop, status_line() as show:
        run.play(stop.is_set, verdicts.Progress(run.duel, show))
    stopped = stop.is_set() or run.failure is not None
    report.report_forfeits(run)
    if as_json:
        print_json(run.as_json())
    else:
        report.print_summary(run)
        verdicts.print_totals(run.duel, ("NEW", "OLD"))
        _print_worst(run.worst, run.duel.rivals[0].name)
        verdicts.print_difference(run.duel)
        _print_verdict(run, stopped)
    verdicts.warn_if_wins_disagree(run.duel)
    if stopped and run.duel.test.verdict is Verdict.UNDECIDED:
        report.offer_resume(run)
    if run.failure:
        raise run.failure


def _print_worst(worst: Sequence[tuple[BadDeal, list[Path]]], new: str) -> None:
    if worst:
        say(f"\nThe games where {new} did worst, each with the same deal for the other bot:")
    for deal, paths in worst:
        say(f"  Deal {deal.number}: {deal.wins:+} in wins and {deal.points:+} in score")
        for path in paths:
            say(f"    ryzykanci replay {quoted(path)}", "dim")


def _print_verdict(run: Comparison, stopped: bool) -> None:
    duel = run.duel
    new, old = (rival.name for rival in duel.rivals)
    margin = f"{SCALES[duel.by] * duel.standard.margin:g} points"
    advice = "It was stopped early." if stopped else "Raise --games or --margin."
    words, colour = {
        Verdict.BETTER: (f"{new} is better than {old}.", "green"),
        Verdict.WORSE: (f"{new} is worse than {old}.", "red"),
        Verdict.EQUAL: (f"{new} and {old} are equal, to within {margin}.", ""),
        Verdict.UNDECIDED: (f"Undecided: too few games to tell. {advice}", "yellow"),
    }[duel.test.verdict]
    say(words, f"bold {colour}")
    for rival in duel.rivals:
        if rival.forfeits:
            lost = counted(rival.forfeits, "forfeit")
            say(f"{rival.name} had {lost}, counted as lost. Fix that, and compare again.", "red")
