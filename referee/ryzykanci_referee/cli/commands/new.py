"""`ryzykanci new`"""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.bots.kits import Language, create_kit, strategy_file
from ryzykanci_referee.cli.terminal import quoted, say


def new(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="New or empty. It names the bot.")],
    lang: Annotated[Language, Option(case_sensitive=False)] = Language.PYTHON,
    search: Annotated[
        bool, Option("--search", help="Start from a bot that searches with the kit's simulator.")
    ] = False,
) -> None:
    """Start a bot that builds and plays."""
    create_kit(folder, lang, search)
    say(f"Your bot is in {os.path.abspath(folder)}. The file to edit is {strategy_file(folder)}.\n")
    say(f"  ryzykanci play {quoted(folder)} greedy")
    say(f"  ryzykanci check {quoted(folder)}")
    if search:
        say(f"  ryzykanci tune {quoted(f'{folder}:PLAYOUTS=100')} --games 3000")
