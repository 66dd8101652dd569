"""`ryzykanci tournament`"""

from typing import Annotated

from typer import Argument, Option

from ryzykanci_bots import QUICK
from ryzykanci_referee.cli import options, report
from ryzykanci_referee.cli.html_file import check_page, write_page
from ryzykanci_referee.cli.terminal import TERMINAL, game_progress, remark, stop_signals
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.reports.tournament import tournament_page
from ryzykanci_referee.runs.options import RunOptions
from ryzykanci_referee.runs.tournament import GAMES_FOR_EACH_BOT, Tournament


def tournament(
    bots: Annotated[
        list[str] | None,
        Argument(
            metavar="BOT",
            help=f"Each is {options.BOT_HELP}",
            show_default=" ".join(QUICK),
        ),
    ] = None,
    seats: Annotated[
        int | None,
        Option(help="Players at a table, 2 to 5.", show_default="4, or fewer with fewer bots"),
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            help="Total games, rounded up so that every bot has each seat equally often.",
            show_default=f"{GAMES_FOR_EACH_BOT} for each bot",
        ),
    ] = None,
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
    html: options.Html = None,
    logs: options.Logs = None,
    as_json: options.Json = False,
) -> None:
    """Play the same deals in every seat, and rate the bots with TrueSkill."""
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
    if html:
        check_page(html, [results] if results else [])
    run = Tournament(bots or [], seats, games, chosen, TERMINAL)
    with stop_signals() as stop, game_progress(run.most_games) as progress:
        run.play(stop.is_set, progress)
    if run.tally.games < run.most_games:
        remark(
            f"\nStopped after {run.tally.games:,} of {run.most_games:,} games, "
            "so the bots have not had each seat equally often.",
            "yellow",
        )
        report.offer_resume(run)
    report.report_run(run, as_json)
    if not as_json:
        report.print_encounters(run.tally)
    if html:
        write_page(html, tournament_page(run))
        remark(f"Wrote {html}. Open it in a browser.")
    if run.failure:
        raise run.failure
