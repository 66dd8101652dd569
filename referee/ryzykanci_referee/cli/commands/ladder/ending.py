"""Commands that end a contest: closing submissions, and the finals."""

from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import executor_for, log_line, open_to_play
from ryzykanci_referee.cli.commands.ladder.running import print_rows
from ryzykanci_referee.cli.terminal import print_json, remark, say, stop_signals, warn
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.owners import find_owner
from ryzykanci_referee.ladder.play.finals import FinalsPlanner, FinalsRequest
from ryzykanci_referee.ladder.play.finals_schedule import GAMES_EACH, Budget, plan_finals
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.results.standings import finals_rows, latest_finals
from ryzykanci_referee.text import counted


def freeze(folder: options.LadderFolder = options.LADDER) -> None:
    """Close submissions now. Games, dry runs, practice and extensions still work."""
    with Ladder(folder).writing() as session:
        deadlines.set_frozen(session, True)
    say("Submissions are frozen.")


def unfreeze(folder: options.LadderFolder = options.LADDER) -> None:
    """Accept submissions again, until the deadline."""
    with Ladder(folder).writing() as session:
        deadlines.set_frozen(session, False)
    say("Submissions are no longer frozen.")


def extend(
    until: Annotated[
        str, Argument(metavar="UNTIL", help='Like "2027-01-17 12:00 Europe/Warsaw", or "none".')
    ],
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Let one owner submit after the deadline or a freeze."""
    with Ladder(folder).writing() as session:
        person = find_owner(session, owner)
        deadlines.extend(person, None if until.lower() == "none" else until)
    outcome = (
        f"may submit until {when(person.extension)}" if person.extension else "has no extension"
    )
    say(f"{person.name} {outcome}.")


def finals(
    folder: options.LadderFolder = options.LADDER,
    games_each: Annotated[
        int, Option(min=1, help="Games for each bot, rounded up to a whole round.")
    ] = GAMES_EACH,
    hours: Annotated[
        float | None, Option(min=1e-6, help="A time limit. No round starts that would exceed it.")
    ] = None,
    estimate: Annotated[
        bool, Option("--estimate", help="Only say how long they would take.")
    ] = False,
    new: Annotated[
        bool, Option("--new", help="Start new finals with the current bots, instead of resuming.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    sandboxed: options.LadderSandbox = True,
    as_json: options.Json = False,
) -> None:
    """Play the finals: rate the active bots from zero, on a balanced schedule.

    If they are interrupted, run the command again to resume.
    """
    jobs = options.chosen_jobs(jobs)
    if estimate:
        ladder = Ladder(folder)
        with executor_for(ladder, jobs, scheduler) as executor, ladder.reading() as session:
            budget = Budget(games_each, hours, executor.jobs)
            _, guess = plan_finals(session, ladder.settings, budget, new)
        print_json(vars(guess)) if as_json else say(str(guess))
        return
    ladder = open_to_play(folder, sandboxed)
    with ladder.reading() as session:
        if late := deadlines.still_open_to(session, ladder.settings):
            warn(f"Submissions are still open to {late}. Later ones will not be in these finals.")
    with (
        ladder.running(),
        stop_signals() as stop,
        executor_for(ladder, jobs, scheduler) as executor,
    ):
        request = FinalsRequest(games_each, hours, new)
        planner = FinalsPlanner(ladder, request, executor.jobs, log_line)
        Runner(ladder, planner, executor, jobs, log_line, stop.is_set, patient=False).run()
    with ladder.reading() as session:
        if held := latest_finals(session):
            rows = finals_rows(held)
            remark(f"The finals after {counted(held.rounds, 'whole round')}:")
            games = sum(row.standing.games for row in rows) // held.seats
            print_rows(games, rows, as_json, rounds=held.rounds)
