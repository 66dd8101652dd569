"""What `--help` shows, for every command."""

import re

import pytest
import typer
from rich.text import Text

from helpers import in_process
from ryzykanci_referee.cli.app import make_app


def commands(command, words=()):
    yield pytest.param(words, command, id=" ".join(words))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*words, name))


@pytest.mark.parametrize(("words", "command"), list(commands(typer.main.get_command(make_app()))))
def test_help_shows_no_value_for_a_flag_and_no_doubled_marks(words, command):
    shown = Text.from_ansi(in_process(*words, "--help", env={"COLUMNS": "120"}).stdout).plain
    flags = [(p.opts[0], p.help) for p in command.params if getattr(p, "is_flag", False)]
    for flag, text in [*flags, ("--help", "Show this")]:
        assert re.search(rf"{flag}( +--no-\S+)? +{re.escape(text.split()[0])}", shown), flag
    [usage] = re.findall("Usage: .*", shown)
    assert not re.search(r"\[\[|\.\.\.[]}]", usage)
