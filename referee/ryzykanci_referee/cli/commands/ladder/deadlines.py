"""Commands that close and reopen submissions."""

from typing import Annotated

from typer import Argument

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import say
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people import deadlines
from ryzykanci_referee.ladder.people.owners import find_owner
from ryzykanci_referee.ladder.settings import when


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
    moment = None if until.lower() == "none" else deadlines.read_extension(until)
    with Ladder(folder).writing() as session:
        deadlines.extend(person := find_owner(session, owner), moment)
    outcome = f"may submit until {when(moment)}" if moment else "has no extension"
    say(f"{person.name} {outcome}.")
