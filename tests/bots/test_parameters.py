"""The [parameters] table of a bot.toml."""

import math
import tomllib
from pathlib import Path

import pytest

from ryzykanci_referee.bots.packaging.manifest import parse_manifest
from ryzykanci_referee.bots.packaging.parameter_table import with_defaults
from ryzykanci_referee.bots.parameters import Parameter
from ryzykanci_referee.errors import BadInput

PATH = Path("bot.toml")


def parsed(text):
    return parse_manifest(f'run = "./bot"\n{text}', PATH, "bot")


@pytest.mark.parametrize(
    ("line", "parameter", "text"),
    [
        ("A = { default = 0.5, min = 0.0, max = 2.0 }", Parameter(0.5, 0, 2), "0.5"),
        ("A = { default = 3, min = -1, max = 9 }", Parameter(3, -1, 9), "3"),
        ("A = { Default = 1, MIN = 0, Max = 2.0 }", Parameter(1, 0, 2), "1.0"),
        ("A = { default = 3, min = 1 }", Parameter(3, 1, math.inf), "3"),
        ("A = 3", Parameter(3), "3"),
        ("[Parameters.A]\ndefault = 0.25", Parameter(0.25), "0.25"),
    ],
)
def test_a_parameter_is_whole_only_if_all_its_numbers_are(line, parameter, text):
    program = parsed(f"[Parameters]\n{line}")
    assert program.parameters == {"A": parameter}
    assert (program.variables, program.env) == ({"A": text}, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("parameters = 3", r"write \[parameters\] on a line"),
        ("[parameters]\nA = { min = 0, max = 1 }", "parameter A: it has no default"),
        ("[parameters]\nA = { defualt = 0 }", "unknown key defualt. Did you mean default?"),
        ("[parameters]\nA = { default = 0, DEFAULT = 1 }", "default is given twice"),
        ('[parameters]\nA = "3"', "must be a number, without quotes"),
        ("[parameters]\nA = true", "must be a number"),
        ("[parameters]\nA = { default = 0, max = inf }", "max must be a number"),
        ("[parameters]\nA = { default = 0.0, min = -1e308, max = 1e308 }", "min must lie"),
        ("[parameters]\nA = { default = 3, min = 0, max = 2 }", "default must be from 0 to 2"),
        ("[parameters]\nA = { default = 1, min = 2, max = 0 }", "min is above max"),
        ('[parameters]\n"A B" = 1', "use only A to Z"),
        ('[parameters]\nA = 1\nbuild = "make"', r"build is below \[parameters\]"),
        ('[parameters]\nA = 1\nenv = { B = "1" }', r"env is below \[parameters\]"),
        ('env = { A = "1" }\n[parameters]\nA = 1', "A is in both env and"),
    ],
)
def test_a_broken_table_is_explained(text, message):
    with pytest.raises(BadInput, match=message):
        parsed(text)


def test_new_defaults_leave_the_rest_of_the_file_as_it_was():
    template = """\
run = "./bot"  # żółw

[Parameters]
# How far to look.
DEPTH = {{ Default = {}, min = 1, max = 9 }}  # Slow above 6.
PLAIN = {}
SAME = 7

[Parameters.GREED]
default = {}
"""
    values = {"DEPTH": "5", "PLAIN": "2", "GREED": "1.25"}
    assert with_defaults(template.format(3, 1, 0.5), PATH, values) == template.format(5, 2, 1.25)


@pytest.mark.parametrize("rest", ["", 'env = { B = "1" }\n', '[env]\nB = "1"\n', 'env.B = "1"'])
def test_a_value_that_is_not_declared_goes_to_env(rest):
    written = tomllib.loads(with_defaults(f'run = "./bot"\n{rest}', PATH, {"A": 'x"y'}))
    assert written == {"run": "./bot", "env": {"A": 'x"y'} | ({"B": "1"} if rest else {})}
