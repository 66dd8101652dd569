"""The [parameters] table of a bot.toml: reading it, and changing its defaults."""

import math
from collections.abc import Mapping
from pathlib import Path

from ryzykanci_referee.bots.parameters import Number, Parameter
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import parse_toml
from ryzykanci_referee.text import folded, suggestion

EXAMPLE = "GREED = { default = 0.5, min = 0.0, max = 2.0 }"
_KEYS = ("default", "min", "max")
_LARGEST = 1e30


def parse_parameters(path: Path, table: object) -> dict[str, Parameter]:
    if not isinstance(table, dict):
        raise BadInput(f"{path}: write [parameters] on a line, and below it lines like: {EXAMPLE}")
    return {name: _parameter(f"{path}: parameter {name}", name, table[name]) for name in table}


def _parameter(where: str, name: str, entry: object) -> Parameter:
    if not (name.isascii() and name.isidentifier()):
        raise BadInput(f"{where}: use only A to Z, digits and _, and begin with a letter.")
    numbers: dict[str, Number] = {}
    for key, value in (entry if isinstance(entry, dict) else {"default": entry}).items():
        if folded(key) not in _KEYS:
            raise BadInput(
                f"{where}: unknown key {key}.{suggestion(key, _KEYS)} Lines look like: {EXAMPLE}"
            )
        if folded(key) in numbers:
            raise BadInput(f"{where}: {folded(key)} is given twice. Keep one.")
        if isinstance(value, bool) or not (isinstance(value, Number) and math.isfinite(value)):
            raise BadInput(f"{where}: {key} must be a number, without quotes, as in: {EXAMPLE}")
        if abs(value) > _LARGEST:
            raise BadInput(f"{where}: {key} must lie between -{_LARGEST:g} and {_LARGEST:g}.")
        numbers[folded(key)] = value
    if "default" not in numbers:
        raise BadInput(f"{where}: it has no default. Lines look like: {EXAMPLE}")
    if any(isinstance(number, float) for number in numbers.values()):
        numbers = {key: float(number) for key, number in numbers.items()}
    parameter = Parameter(**numbers)
    if parameter.min > parameter.max:
        raise BadInput(f"{where}: min is above max.")
    if not parameter.min <= parameter.default <= parameter.max:
        raise BadInput(f"{where}: its default must be {parameter.range_words}.")
    return parameter


def with_defaults(manifest: str, path: Path, values: Mapping[str, str]) -> str:
    """A valid manifest with these checked values, and its comments and layout as they were.

    A value that is not a declared parameter goes to `env`.
    """
    import tomlkit  # Few commands need it.

    document = parse_toml(manifest, path, EXAMPLE, tomlkit.parse)
    table = document.get(_spelling(document, "parameters"), {})
    parameters = parse_parameters(path, table and table.unwrap())
    for name, text in values.items():
        if name not in parameters:
            document.setdefault(_spelling(document, "env"), tomlkit.inline_table())[name] = text
        elif isinstance(table[name], dict):
            table[name][_spelling(table[name], "default")] = parameters[name].parse(name, text)
        else:
            table[name] = parameters[name].parse(name, text)
    return tomlkit.dumps(document)


def _spelling(table: Mapping[str, object], key: str) -> str:
    return next((written for written in table if folded(written) == key), key)
