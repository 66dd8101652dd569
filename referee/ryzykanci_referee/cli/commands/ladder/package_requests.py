"""Commands for the submissions that wait for packages."""

from typing import Annotated

from typer import Argument, Exit, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import open_to_play
from ryzykanci_referee.cli.commands.submit.local import follow
from ryzykanci_referee.cli.commands.submit.progress import show_until_done
from ryzykanci_referee.cli.terminal import print_json, say, stop_signals
from ryzykanci_referee.ladder.bots import package_requests
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.moments import when
from ryzykanci_referee.ladder.people.actions import SHELL
from ryzykanci_referee.ladder.views.package_requests import list_requests

Number = Annotated[
    int, Argument(metavar="SUBMISSION", min=1, max=2**31 - 1, help="As `ladder requests` lists it.")
]


def requests(folder: options.LadderFolder = options.LADDER, as_json: options.Json = False) -> None:
    """List the submissions that wait for packages."""
    with Ladder(folder).reading() as session:
        listed = list_requests(session)
    if as_json:
        print_json({"requests": [request.model_dump(mode="json") for request in listed]})
        return
    for each in listed:
        kind = "Dry run" if each.dry_run else "Submission"
        say(f"{kind} {each.submission_id}: {each.owner}/{each.name}, {when(each.received_at)}")
        for line in filter(None, (", ".join(each.packages), each.detail, each.command)):
            say("  " + line.replace("\n", "\n  "))
    say("Next: `ladder approve N` or `ladder decline N`." if listed else "Nothing is waiting.")


def approve(
    number: Number,
    folder: options.LadderFolder = options.LADDER,
    sandboxed: options.LadderSandbox = True,
) -> None:
    """Download the packages that a submission waits for, and check it."""
    ladder = open_to_play(folder, sandboxed)
    with stop_signals() as stop:
        with ladder.writing() as session:
            package_requests.approve(session, SHELL, number)
        latest = show_until_done(follow(ladder, number, stop, say), say)
    package_requests.release(ladder)
    with ladder.reading() as session:
        for each in list_requests(session):
            if each.submission_id == number and each.detail:
                say(each.detail, "red")
    raise Exit(0 if latest["status"] == "accepted" else 1)


def decline(
    number: Number,
    folder: options.LadderFolder = options.LADDER,
    reason: Annotated[str, Option(help="Its owner sees this.")] = "",
) -> None:
    """Reject a submission that waits for packages."""
    with Ladder(folder).writing() as session:
        declined = package_requests.decline(session, SHELL, number, reason)
    say(declined.log.rstrip().rpartition("\n")[2])
