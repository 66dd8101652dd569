"""The options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Option

from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.cli.terminal import TERMINAL
from ryzykanci_referee.runs import options as run_options
from ryzykanci_referee.runs.naming import find_bot
from ryzykanci_referee.runs.options import MAX_JOBS, MAX_MS

ATTACH = "attach"
BOT_HELP = (
    "a bundled name, a .py file, or a folder with a bot.toml. Add a git revision or "
    "parameters like this: mybot@v2:DEPTH=3,GREED=0.5"
)

Seed = Annotated[int | None, Option(help="Use the same deals as an earlier run with this seed.")]
MoveMs = Annotated[
    int, Option(min=1, max=MAX_MS, help="A bot's time for each decision, in milliseconds.")
]
ReserveMs = Annotated[
    int,
    Option(min=0, max=MAX_MS, help="Extra time for slow moves, in ms. Unused time refills it."),
]
Deck = Annotated[
    Path | None, Option(metavar="FILE", help="Play with the cards listed in this TOML file.")
]
Replays = Annotated[Path | None, Option(metavar="DIR", help="Write a replay of each game here.")]
Results = Annotated[
    Path | None, Option(metavar="FILE.csv", help="Write a row for each seat of each game here.")
]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace what --replays and --results already hold.")
]
Resume = Annotated[
    bool, Option("--resume", help="Go on with an interrupted run of this same command.")
]
Html = Annotated[Path | None, Option(metavar="OUT", help="Write a report with plots to this file.")]
Seats = Annotated[int, Option(help="Players at a table, 2 to 5.")]
Logs = Annotated[Path | None, Option(metavar="DIR", help="Write what each bot printed here.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]
Sandboxed = Annotated[
    bool, Option("--sandbox", help="Build and run the bots as a ladder does, with its limits.")
]
Jobs = Annotated[
    int | None,
    Option(min=1, max=MAX_JOBS, help="Matches to play at once.", show_default="every usable core"),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play the matches on this Dask scheduler's workers."),
]
LADDER = Path("ladder")
LadderFolder = Annotated[
    Path, Option("--ladder", metavar="DIR", envvar="RYZYKANCI_LADDER", help="The ladder's folder.")
]
SiteUrl = Annotated[
    str,
    Option(
        help="The site's address.", show_default="the url setting, or else where it last listened"
    ),
]
OwnerName = Annotated[str, Option("--owner", metavar="NAME", help="The bots' owner.")]
BotName = Annotated[
    str | None, Option("--bot", metavar="NAME", help="Which bot, if the owner has several.")
]
VersionNumber = Annotated[int | None, Option("--version", show_default="the active one")]
LadderSandbox = Annotated[
    bool,
    Option("--sandbox/--no-sandbox", help="With --no-sandbox, bots have all your permissions."),
]


def chosen_jobs(jobs: int | None) -> int:
    return run_options.chosen_jobs(jobs, TERMINAL)


def built(program: Program, sandbox: Sandbox | None) -> Program:
    return run_options.built(program, sandbox, TERMINAL)


def find_player(word: str, *others: str) -> Program | str:
    """A program, or one of the other words that this command knows."""
    if word.lower() in others and not os.path.exists(word):
        return word.lower()
    return find_bot(word)
