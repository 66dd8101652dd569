"""Commands that close and reopen submissions."""

from typing import Annotated

from typer import Argument

from ryzykanci_referee.cli.commands.ladder.options import (
    HERE,
    Folder,
    OwnerName,
)
from ryzykanci_referee.cli.terminal import say
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.ladder import Ladder, set_fact
from ryzykanci_referee.ladder.people.owners import find_owner
from ryzykanci_referee.ladder.settings import read_moment, when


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
