"""The `ryzykanci` command."""

import errno
import io
import os
import stat
import sys
from importlib import import_module
from importlib.metadata import version
from typing import Annotated

import typer

from ryzykanci_referee.cli.help import Command, Group
from ryzykanci_referee.cli.terminal import complain, lossy
from ryzykanci_referee.errors import UserFacingError
from ryzykanci_referee.host import collect_rarely

# Each is in the module of its name, as a function called like the command, or else as `app`.
_COMMANDS = """
    new play check tournament compare tune replay review
    login submit download ladder serve prepare doctor bench
""".split()
_IN_FOLDERS = {"submit": "submit.command", "ladder": "ladder.app"}


def make_app(wanted: str | None = None) -> typer.Typer:
    """With only the command that is wanted, so that `play` does not wait for a database to load."""
    app = typer.Typer(
        cls=Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )
    app.callback()(_options)
    for name in [wanted] if wanted in _COMMANDS else _COMMANDS:
        module = import_module(f"ryzykanci_referee.cli.commands.{_IN_FOLDERS.get(name, name)}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name, cls=Command)(getattr(module, name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(version("ryzykanci"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Bots for the card game Ryzykanci. Start with: ryzykanci play greedy random"""


def _set_encodings() -> None:
    """Windows gives a file or a pipe an old code page, which lacks most letters and signs."""
    use_utf8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if use_utf8 else None, errors="replace")
    if use_utf8 and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")


def main() -> None:
    _set_encodings()
    sys.stderr = lossy(sys.stderr)
    app = make_app(sys.argv[1] if len(sys.argv) > 1 else None)
    collect_rarely()
    run(app)


def _is_closed_pipe_on_windows(error: OSError) -> bool:
    """When the reader has gone, as in `ryzykanci play … | more`, a write is an invalid argument."""
    invalid = error.errno == errno.EINVAL and error.filename is None
    return os.name == "nt" and invalid and stat.S_ISFIFO(os.fstat(1).st_mode)


def run(app: typer.Typer, words: list[str] | None = None) -> None:
    """`words` default to the process's arguments. It ends in SystemExit, with the exit status."""
    try:
        app(words, prog_name="ryzykanci")
    except UserFacingError as error:
        complain(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        if _is_closed_pipe_on_windows(error):
            sys.stdout = lossy(sys.stdout)
            sys.exit(1)  # As Typer does on other systems.
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.stdout = lossy(sys.stdout)  # It may be the file that is full.
        complain(f"{error.filename or 'A write failed'}: {error.strerror}. Free some space.")
        sys.exit(1)
