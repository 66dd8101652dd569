"""Finding the bot that a BOT argument names, and reading its bot.toml."""

import os
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import get_args

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.bots.packaging.misplaced import misplaced_manifest
from ryzykanci_referee.bots.packaging.parameter_table import parse_parameters
from ryzykanci_referee.bots.packaging.run_line import EXAMPLE, parse_run, with_plain_quotes
from ryzykanci_referee.bots.program import NAME_LIMIT, Program, Protocol, bundled
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import TOML_LIMIT, parse_toml, read_text
from ryzykanci_referee.text import folded, one_line, suggestion

MANIFEST = "bot.toml"
_KEYS = {folded(key): key for key in "name build run env protocol max_games parameters".split()}
_MOST_SEARCHED = 5000


def find_program(word: str) -> Program:
    path = Path(os.path.expanduser(word))
    if word and os.path.isdir(path):
        return read_manifest(path)
    if os.path.isfile(path):
        if path.name.lower() == MANIFEST:
            return read_manifest(path.parent)
        if path.suffix.lower() == ".py":
            path = Path(os.path.abspath(path))
            return Program(_tidy(path.stem), ("python", f"./{path.name}"), path.parent, file=path)
        raise BadInput(f"{path}: not a bot. Give a .py file, or a folder with a {MANIFEST}.")
    if word.lower() in BUNDLED:
        return bundled(word.lower())
    raise BadInput(
        f"There is no bot called {word}.{suggestion(word, BUNDLED)} Give a .py file, "
        f"a folder with a {MANIFEST}, or a bundled bot: {', '.join(BUNDLED)}."
    )


def read_manifest(folder: Path) -> Program:
    path, folder = find_manifest(folder), Path(os.path.abspath(folder))
    return replace(parse_manifest(read_text(path, TOML_LIMIT), path, folder.name), folder=folder)


def parse_manifest(text: str, path: Path, folder_name: str) -> Program:
    keys: dict[str, object] = {}
    for key, value in parse_toml(text, path, EXAMPLE).items():
        if (known := _KEYS.get(folded(key))) is None:
            raise BadInput(
                f"{path}: unknown key {key}.{suggestion(key, _KEYS.values())} "
                f"The keys are {', '.join(_KEYS.values())}."
            )
        if known in keys:
            raise BadInput(f"{path}: {known} is given twice. Keep one.")
        keys[known] = value
    _refuse_misplaced(path, keys.get("parameters"))
    program = Program(
        name=_tidy(_text(path, "name", keys.get("name", "")) or folder_name),
        run=parse_run(path, keys.get("run"), text),
        build=with_plain_quotes(_text(path, "build", keys.get("build", ""))) or None,
        env=_environment(path, keys.get("env", {})),
        parameters=parse_parameters(path, keys.get("parameters", {})),
        protocol=_protocol(path, keys.get("protocol", "grpc")),
        max_games=_max_games(path, keys.get("max_games", 1)),
    )
    if "max_games" in keys and program.protocol != "lines":
        raise BadInput(
            f'{path}: max_games is only for protocol = "lines". Add that line if the bot reads '
            "standard input. A gRPC bot sets max_games in its code."
        )
    if both := program.env.keys() & program.parameters.keys():
        raise BadInput(f"{path}: {min(both)} is in both env and [parameters]. Keep one.")
    return program


def _refuse_misplaced(path: Path, table: object) -> None:
    """In TOML, every line after [parameters] belongs to that table."""
    for key, value in table.items() if isinstance(table, dict) else ():
        texts = value.values() if isinstance(value, dict) else [value]
        is_text = all(isinstance(text, str | list) for text in texts)
        if key == "max_games" or (key.lower() in _KEYS and is_text):
            raise BadInput(f"{path}: {key} is below [parameters]. Move it above that line.")


def find_manifest(folder: Path) -> Path:
    try:
        names = sorted(os.listdir(folder), reverse=True)  # Lower case first.
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}. Check its permissions.") from None
    for name in names:
        if name.lower() == MANIFEST:
            return folder / name
    advice = misplaced_manifest(islice(kept_paths(folder), _MOST_SEARCHED))
    raise BadInput(
        f"{folder}: there is no {MANIFEST}. {advice or f'Add one with a line like: {EXAMPLE}'}"
    )


def _tidy(name: str) -> str:
    return one_line(name)[:NAME_LIMIT] or "bot"


def _text(path: Path, key: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise BadInput(f'{path}: {key} must be text. Write it in quotes: {key} = "…"')
    return value.strip()


def _protocol(path: Path, value: object) -> Protocol:
    protocols: tuple[Protocol, ...] = get_args(Protocol)
    written = _text(path, "protocol", value)
    for protocol in protocols:
        if written.lower() == protocol:
            return protocol
    raise BadInput(
        f'{path}: protocol must be "grpc" or "lines", not "{written}".'
        + suggestion(written, protocols)
    )


def _max_games(path: Path, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise BadInput(f"{path}: max_games must be a whole number from 1 up, with no quotes.")
    return min(value, 2**31 - 1)


def _environment(path: Path, table: object) -> dict[str, str]:
    if not isinstance(table, dict) or not all(name.isidentifier() for name in table):
        raise BadInput(f'{path}: env must be a table of variables, like: env = {{ DEPTH = "3" }}')
    return {name: _text(path, name, value) for name, value in table.items()}
