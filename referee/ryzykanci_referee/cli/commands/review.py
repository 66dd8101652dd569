"""`ryzykanci review`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.html_file import check_page, write_page
from ryzykanci_referee.cli.narration import coloured
from ryzykanci_referee.cli.report import new_table, print_table
from ryzykanci_referee.cli.terminal import (
    busy,
    game_progress,
    out,
    plain,
    print_json,
    quoted,
    remark,
    say,
    stop_signals,
    warn,
)
from ryzykanci_referee.errors import BadInput, HostFault, UserFacingError
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.review.model import PLAYOUTS
from ryzykanci_referee.review.summary import Summary
from ryzykanci_referee.review.wording import COST_LEGEND
from ryzykanci_referee.runs.options import MAX_JOBS
from ryzykanci_referee.text import counted


def review(
    paths: Annotated[
        list[Path],
        Argument(metavar="FILE_OR_FOLDER", help="Replays, or folders that --replays wrote."),
    ],
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="NAME",
            help="Judge only the player with this name. Repeat it for several.",
            show_default="every seat",
        ),
    ] = None,
    top: Annotated[int, Option(min=1, help="How many mistakes to list.")] = 10,
    html: Annotated[
        Path | None,
        Option(metavar="OUT", help="Write the mistakes, their games and charts as one page."),
    ] = None,
    playouts: Annotated[
        int,
        Option(min=1, max=100_000, help="The effort for a decision. More finds smaller mistakes."),
    ] = PLAYOUTS,
    jobs: Annotated[
        int | None,
        Option(
            min=1, max=MAX_JOBS, help="Games to review at once.", show_default="every usable core"
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the costliest moves of recorded games, as `expert` judges them."""
    from ryzykanci_referee.review.files import check_bots, replay_files  # Loads the simulator.

    files = replay_files(paths)
    check_bots(files, bots or [])
    if html:
        check_page(html, files)
    summary, failure = _review_all(files, bots or [], playouts, jobs or usable_cores())
    if as_json:
        print_json(summary.as_json(top))
    elif summary.games:
        _print_report(summary, top)
    if html and summary.games:
        from ryzykanci_referee.web.standalone_review import standalone_review  # Slow to import.

        with busy("Drawing the charts"):
            write_page(html, standalone_review(summary, top))
        (remark if as_json else say)(f"Wrote {html}. Open it in a browser.")
    if failure:
        raise failure


def _review_all(
    files: Sequence[Path], bots: Sequence[str], playouts: int, jobs: int
) -> tuple[Summary, UserFacingError | None]:
    """What was finished, and the error to end with, if any."""
    from ryzykanci_referee.review.batch import review_files

    summary, done = Summary(), 0
    failure: UserFacingError | None = None
    with stop_signals() as stop, game_progress(len(files)) as progress:
        try:
            for file, outcome in review_files(files, bots, playouts, jobs, stop.is_set):
                if isinstance(outcome, UserFacingError):
                    if len(files) == 1:
                        raise outcome
                    summary.skipped[file] = str(outcome)
                    warn(f"Skipped {outcome}")
                elif outcome:
                    summary.games.append(outcome)
                done += 1
                progress(done)
        except HostFault as fault:
            failure = fault
    if done < len(files):
        remark(f"Stopped after {done:,} of {counted(len(files), 'game')}.", "yellow")
    elif not summary.games:
        failure = BadInput("No game could be reviewed. The warnings above say why.")
    return summary, failure


def _print_report(summary: Summary, top: int) -> None:
    totals, costliest = summary.by_bot(), summary.costliest(top)
    count = sum(own.mistakes for own in totals)
    say(f"{summary.headline}{f' The costliest {top:,}:' if count > top else ''}", "bold")
    for number, (game, words) in enumerate(costliest, 1):
        seat, event = words.mistake.seat, words.mistake.event
        say(f"\n{number}. {words.bot}, round {words.round}: cost {words.cost}", "bold")
        out.print(coloured(f"   Played: {words.played}"))
        out.print(coloured(f"   Better: {words.better}"))
        say(f"           {words.effect}")
        say(f"   See it: ryzykanci replay {quoted(game.path)} --seat {seat} --until {event}", "dim")
    table = new_table("Games", "Mistakes a game", "Cost a game")
    for number, own in enumerate(totals, 1):
        numbers = f"{own.mistakes / own.games:.1f}", f"{100 * own.cost / own.games:.1f}"
        table.add_row(str(number), plain(own.name, "bold"), f"{own.games:,}", *numbers)
    say()
    print_table(table)
    say(f"\n{COST_LEGEND}", "dim")
    if summary.skipped:
        say(f"{counted(len(summary.skipped), 'file')} could not be reviewed.", "yellow")
