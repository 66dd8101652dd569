"""Commands that verify, export, back up and move a ladder."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import busy, game_progress, print_json, say, warn
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.maintenance import backup as backups
from ryzykanci_referee.ladder.maintenance import transfer
from ryzykanci_referee.ladder.results import audit, runs
from ryzykanci_referee.ladder.results import export as exports
from ryzykanci_referee.ladder.results.standings import games_stored
from ryzykanci_referee.ladder.settings import DATABASE_VARIABLE
from ryzykanci_referee.ladder.views import notices
from ryzykanci_referee.text import counted

_PROBLEMS_SHOWN = 50


def verify(folder: options.LadderFolder = options.LADDER, as_json: options.Json = False) -> None:
    """Check every stored game against the rules, and recompute every rating."""
    with Ladder(folder).reading() as session:
        games = games_stored(session)
        with game_progress(max(1, games)) as progress:
            problems = list(islice(audit.problems(session, progress), _PROBLEMS_SHOWN))
    if as_json:
        print_json({"verified": not problems, "games": games, "problems": problems})
    if problems:
        raise Failed("\n".join([f"The ladder in {folder} does not add up.", *problems]))
    if not as_json:
        say(f"All {counted(games, 'game')} follow the rules, and the ratings follow from them.")


def game(
    number: Annotated[int, Argument(metavar="NUMBER")],
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Print a stored game's replay, for `ryzykanci replay`. It includes every bot's notes."""
    with Ladder(folder).reading() as session:
        text = exports.replay_text(session, number)
    sys.stdout.buffer.write(text.encode())


def export(
    target: Annotated[Path, Argument(metavar="FOLDER", help="A new or empty folder.")],
    folder: options.LadderFolder = options.LADDER,
    replays: Annotated[bool, Option("--with-replays", help="About 20 KB for each game.")] = False,
    run: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The run of the finals that the grades come from.",
            show_default="the published run, or else the latest finished one",
        ),
    ] = None,
) -> None:
    """Write standings, grades, games and sources, as CSV and JSON."""
    with Ladder(folder).reading() as session:
        finals = runs.with_results(runs.find_run(session, run)) if run else runs.graded_run(session)
        exports.export(session, target, replays, finals)
        for notice in notices.waiting_for_packages(session):
            warn(notice)
        say(f"Exported to {target}. The grades come from: {runs.source_of(session, finals)}.")
    say(f"{target / 'people.csv'} has a row for each person, and owners.csv for each owner.")


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="The .zip file to create.")],
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Copy the ladder into one file. This is safe while the ladder is running."""
    backups.back_up(Ladder(folder), file)
    say(f"Backed up to {file}.")


def restore(
    file: Annotated[Path, Argument(metavar="FILE")], folder: options.LadderFolder = options.LADDER
) -> None:
    """Restore a backup into a new folder."""
    backups.restore(file, folder)
    with Ladder(folder).reading() as session:
        say(f"Restored {counted(games_stored(session), 'game')} to {folder}.")


def move(
    url: Annotated[
        str | None,
        Argument(
            metavar="URL",
            help="An empty database, like postgresql://user@host/name. It is saved in ladder.toml.",
            show_default=f"${DATABASE_VARIABLE}",
        ),
    ] = None,
    folder: options.LadderFolder = options.LADDER,
) -> None:
    """Move a stopped ladder from SQLite to PostgreSQL, with all its data."""
    with busy("Copying the ladder"):
        name = transfer.move(folder, url)
    say(f"The ladder is now in {name}. Its old file is kept as {folder / transfer.MOVED}.")
