"""Commands that end a contest: closing submissions, the finals, and publishing."""

import sys
from typing import Annotated

from typer import Argument, Option, confirm

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import executor_for, log_line, open_to_play
from ryzykanci_referee.cli.commands.ladder.running import print_rows
from ryzykanci_referee.cli.terminal import print_json, remark, say, stop_signals, warn
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.actions import SHELL, record
from ryzykanci_referee.ladder.people.owners import find_owner
from ryzykanci_referee.ladder.play.finals import FinalsPlanner
from ryzykanci_referee.ladder.play.finals_schedule import (
    GAMES_EACH,
    FinalsRequest,
    plan_finals,
    run_to_resume,
)
from ryzykanci_referee.ladder.play.runner import Runner
from ryzykanci_referee.ladder.play.site_planner import require_no_finals
from ryzykanci_referee.ladder.results import runs as finals_runs
from ryzykanci_referee.ladder.results.standings import finals_rows
from ryzykanci_referee.ladder.views import notices
from ryzykanci_referee.ladder.views.finals import list_runs
from ryzykanci_referee.text import counted


def freeze(folder: options.LadderFolder = options.LADDER) -> None:
    """Close submissions now. Games, dry runs, practice and extensions still work."""
    with Ladder(folder).writing() as session:
        deadlines.set_frozen(session, True)
        record(session, SHELL, "Froze submissions")
    say("Submissions are frozen.")


def unfreeze(folder: options.LadderFolder = options.LADDER) -> None:
    """Accept submissions again, until the deadline."""
    with Ladder(folder).writing() as session:
        deadlines.set_frozen(session, False)
        record(session, SHELL, "Unfroze submissions")
    say("Submissions are no longer frozen.")


def extend(
    until: Annotated[
        str, Argument(metavar="UNTIL", help='Like "2027-01-17 12:00 Europe/Warsaw", or "none".')
    ],
    owner: options.OwnerName,
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Let one owner submit after the deadline or a freeze."""
    ladder = Ladder(folder)
    with ladder.writing() as session:
        person = find_owner(session, owner)
        outcome = deadlines.extend(
            session, ladder.settings, person, None if until.lower() == "none" else until
        )
        record(session, SHELL, "Changed an extension", outcome, person)
    say(outcome)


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
        bool, Option("--new", help="Start a new run with the current bots, instead of resuming.")
    ] = False,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The run to resume, or else a new run's name.")
    ] = "",
    trial: Annotated[bool, Option("--trial", help="Start a trial, which gives no grades.")] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    sandboxed: options.LadderSandbox = True,
    as_json: options.Json = False,
) -> None:
    """Play the finals: rate the active bots from zero, on a balanced schedule.

    If they are interrupted, run the command again to resume. To resume a trial, give its name.
    """
    jobs = options.chosen_jobs(jobs)
    request = FinalsRequest(games_each, hours, new, name=name, trial=trial)
    if estimate:
        ladder = Ladder(folder)
        with executor_for(ladder, jobs, scheduler) as executor, ladder.reading() as session:
            run, guess = plan_finals(session, ladder.settings, request, executor.jobs)
            resuming = notices.before_resuming(session, ladder.settings, run)
            for notice in resuming + notices.before_finals(session):
                warn(notice)
        print_json(vars(guess)) if as_json else say(str(guess))
        return
    ladder = open_to_play(folder, sandboxed)
    _warn_before_finals(ladder, request)
    with (
        ladder.running(),
        stop_signals() as stop,
        executor_for(ladder, jobs, scheduler) as executor,
    ):
        with ladder.writing() as session:
            record(session, SHELL, "Ran the finals", name)
        planner = FinalsPlanner(ladder, request, executor.jobs, log_line)
        Runner(ladder, planner, executor, jobs, log_line, stop.is_set, patient=False).run()
        if planner.request.finals_id is None:
            return
        if not stop.is_set():
            with ladder.writing() as session:
                planner.finish(session)
    with ladder.reading() as session:
        held = finals_runs.get_run(session, planner.request.finals_id)
        rows, unfinished = finals_rows(held), "" if held.finished_at else ", unfinished,"
        remark(f"{held.name}{unfinished} after {counted(held.rounds, 'whole round')}:")
        games = sum(entry.games for entry in held.entries) // held.seats
        print_rows(games, rows, as_json, rounds=held.rounds, run=held.name)


def _warn_before_finals(ladder: Ladder, request: FinalsRequest) -> None:
    with ladder.reading() as session:
        if late := deadlines.still_open_to(session, ladder.settings):
            warn(f"Submissions are still open to {late}. Later ones will not be in these finals.")
        run = run_to_resume(session, request)
        resuming = notices.before_resuming(session, ladder.settings, run) if run else []
        for notice in notices.before_finals(session):
            warn(notice)
    if resuming:
        warn(" ".join([*resuming, "For a new run with the current bots, add --new."]))
        if sys.stdin.isatty() and sys.stderr.isatty() and not confirm("Resume it?", err=True):
            raise Failed("Nothing was played.")


def runs(folder: options.LadderFolder = options.LADDER, as_json: options.Json = False) -> None:
    """List the runs of the finals, newest first."""
    with Ladder(folder).reading() as session:
        listed = list_runs(session)
    if as_json:
        print_json({"runs": [run.model_dump(mode="json") for run in listed]})
        return
    for run in listed:
        facts = ("trial" * run.trial, run.state, counted(run.rounds, "round"), when(run.started_at))
        grades = ". It gives the grades." if run.gives_grades else ""
        say(f"{run.name}: {', '.join(filter(None, facts))}{grades}")
    if not listed:
        say("The finals have not been run.")


def publish(
    run: Annotated[str, Argument(metavar="RUN", help="Its name, as `ladder runs` lists it.")],
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Fix one run of the finals as the result, and close submissions for everyone."""
    with Ladder(folder).writing() as session:
        require_no_finals(session)
        finals_runs.publish(session, SHELL, chosen := finals_runs.find_run(session, run))
        if not chosen.finished_at:
            warn(f"{chosen.name} was stopped before its end.")
        say(f"The grades now come from {finals_runs.source_of(session, chosen)}.")


def unpublish(folder: options.LadderFolder = options.LADDER) -> None:
    """Take the publication back. The run is kept."""
    with Ladder(folder).writing() as session:
        say(f"{finals_runs.unpublish(session, SHELL).name} is no longer published.")
        source = finals_runs.source_of(session, finals_runs.graded_run(session))
        say(f"The grades now come from: {source}.")
