"""The `ryzykanci` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from ryzykanci_referee.cli import check, new, play, replay, tournament
from ryzykanci_referee.cli.terminal import complain
from ryzykanci_referee.errors import Refusal
from ryzykanci_referee.host import collect_rarely

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(new.new)
app.command()(play.play)
app.command()(check.check)
app.command()(tournament.tournament)
app.command()(replay.replay)


def _print_version(asked: bool) -> None:
    if asked:
        print(version("ryzykanci"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Bots for the card game Ryzykanci. Start with: ryzykanci play greedy random"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    collect_rarely()
    try:
        app(prog_name="ryzykanci")
    except Refusal as refusal:
        complain(str(refusal))
        sys.exit(refusal.exit_status)
