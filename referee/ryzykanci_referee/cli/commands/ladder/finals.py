"""`ryzykanci ladder finals`"""

from typing import Annotated

from typer import Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.options import (
    HERE,
    Folder,
    Sandboxed,
    open_to_play,
)
from ryzykanci_referee.cli.commands.ladder.running import print_rows, tell
from ryzykanci_referee.cli.terminal import print_json, remark, say, stop_signals, warn
from ryzykanci_referee.executors.executor import count_jobs
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.play.contest import hold_finals, plan_finals, still_open_to
from ryzykanci_referee.ladder.play.finals import GAMES_EACH, Budget
from ryzykanci_referee.ladder.results.standings import finals_rows, latest_finals
from ryzykanci_referee.text import counted


def finals(
    folder: Folder = HERE,
    games_each: Annotated[
        int, Option(min=1, help="For each bot, rounded up to a whole round.")
    ] = GAMES_EACH,
    hours: Annotated[
        float | None, Option(min=1e-6, help="Stop on the last whole round that fits.")
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Only say how long they would take.")
    ] = False,
    new: Annotated[
        bool, Option("--new", help="Start again with today's bots, instead of resuming.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    sandboxed: Sandboxed = True,
    as_json: options.Json = False,
) -> None:
    """Rate the active versions afresh, on a balanced schedule. Run it again to resume."""
    jobs = options.chosen_jobs(jobs)
    budget = Budget(games_each, hours, count_jobs(jobs, scheduler))
    ladder = Ladder(folder) if estimate else open_to_play(folder, sandboxed, scheduler)
    with ladder.reading() as session:
        if estimate:
            _, guess = plan_finals(session, ladder.settings, budget, new)
            print_json(vars(guess)) if as_json else say(str(guess))
            return
        if late := still_open_to(session, ladder.settings):
            warn(f"Submissions are still open to {late}. Later ones will not be in these finals.")
    with ladder.running(), stop_signals() as stop:
        hold_finals(ladder, budget, jobs, new, tell, stop.is_set)
    with ladder.reading() as session:
        if held := latest_finals(session):
            rows = finals_rows(held)
            remark(f"The finals after {counted(held.rounds, 'whole round')}:")
            games = sum(row.standing.games for row in rows) // held.seats
            print_rows(games, rows, as_json, rounds=held.rounds)
