"""A contest's end."""

from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.ladder.options import HERE, Folder, OwnerName, Sandboxed, open_to_play
from ryzykanci_referee.cli.ladder.running import print_rows, tell
from ryzykanci_referee.cli.terminal import print_json, remark, say, stop_signals, warn
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.contest import hold_finals, plan_finals, still_open_to
from ryzykanci_referee.ladder.finals import GAMES_EACH, Budget
from ryzykanci_referee.ladder.owners import find_owner
from ryzykanci_referee.ladder.settings import read_moment, when
from ryzykanci_referee.ladder.standings import finals_rows, latest_finals
from ryzykanci_referee.ladder.store import Ladder, set_fact
from ryzykanci_referee.match.venue import count_jobs
from ryzykanci_referee.text import counted


def freeze(folder: Folder = HERE) -> None:
    """Close submissions now. Games, dry runs, practice and extensions go on."""
    with Ladder(folder).writing() as session:
        set_fact(session, "frozen", True)
    say("Submissions are frozen.")


def unfreeze(folder: Folder = HERE) -> None:
    """Take submissions again, until the deadline."""
    with Ladder(folder).writing() as session:
        set_fact(session, "frozen", False)
    say("Submissions are no longer frozen.")


def extend(
    until: Annotated[
        str, Argument(metavar="UNTIL", help='Like "2027-01-17 12:00 Europe/Warsaw", or "none".')
    ],
    owner: OwnerName,
    folder: Folder = HERE,
) -> None:
    """Let one owner submit after the deadline or a freeze."""
    try:
        moment = None if until.lower() == "none" else read_moment(until)
    except ValueError as error:
        raise BadInput(f"{until}: an extension {error}") from None
    with Ladder(folder).writing() as session:
        person = find_owner(session, owner)
        person.extension = moment
    say(
        f"{person.name} may submit until {when(moment)}."
        if moment
        else f"{person.name} has no extension."
    )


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
