"""Reading the files that people write, however their editors have saved them, and saving one."""

import json
import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ryzykanci_referee.errors import BadInput

TOML_LIMIT = 64_000
_Table = dict[str, Any]
_Loads = Callable[[str], _Table]
# A string or a comment is matched whole, so that nothing inside it is taken for a mistake.
_TOKEN = re.compile(
    r"""
    \#.* | \"{3}(?:\\[\s\S]|[^\\])*?\"{3,5} | '{3}[\s\S]*?'{3,5} | '[^'\n]*+'
    | (?P<basic>"(?:\\.|[^"\\\n])*+")
    | ["“„”](?P<curly>.*?)["“”](?=[^\S\n]*+(?:[,\]}\#=]|$))
    | ['‘’](?P<curly_literal>.*?)['‘’](?=[^\S\n]*+(?:[,\]}\#=]|$))
    | ["“„”'‘’].*
    | ^(?P<indent>[^\S\n]*+\[?)(?P<key>[^\W\d][\w-]*+(?:[^\S\n]++[\w-]++)*+)
      (?=[^\S\n]*+(?:=|\][^\S\n]*+$))
    | (?P<space>\xa0)
    """,
    re.MULTILINE | re.VERBOSE,
)
_VALID_ESCAPES = re.compile(r'(?:[^\\]|\\[btnfr"\\]|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8})*+')
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def decode(data: bytes) -> str:
    from ryzykanci.text_files import decode_text  # It takes 50 ms, and many commands read no file.

    return decode_text(data)


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


def read_bytes(path: Path, limit: int) -> bytes:
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder. Give a file in it.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise BadInput(f"{path}: larger than the limit of {limit:,} bytes. Is it the right file?")
    return data


def write_whole(path: Path, data: bytes, mode: int) -> None:
    """The file appears whole, or stays as it was. `mode` is its permissions. Raises OSError."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        unfinished.touch(0o600)
        unfinished.write_bytes(data)
        unfinished.chmod(mode)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read_toml(path: Path, example: str, loads: _Loads = tomllib.loads) -> _Table:
    return parse_toml(read_text(path, TOML_LIMIT), path, example, loads)


def parse_toml(text: str, path: Path, example: str, loads: _Loads = tomllib.loads) -> _Table:
    """`example` is a correct line for the error message. `loads` is the parser."""
    try:
        if _LONG_KEY.search(text):
            raise ValueError("a key has over 32 parts")
        try:
            table = loads(text)
        except ValueError:
            table = loads(_TOKEN.sub(_repaired, text))
        _check_numbers(table)
        return table
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}. Lines look like: {example}") from None


def _repaired(token: re.Match[str]) -> str:
    """People leave keys unquoted and paste Windows paths, and editors add curly quotes."""
    match token.lastgroup:
        case "key":
            return f'{token["indent"]}"{token["key"]}"'.replace("\xa0", " ")
        case "basic":
            return _basic_string(token["basic"][1:-1])
        case "curly":
            return _basic_string(token["curly"])
        case "curly_literal":
            return json.dumps(token["curly_literal"], ensure_ascii=False)
        case "space":
            return " "
    return token[0]


def _basic_string(text: str) -> str:
    """If one backslash is no escape, as in C:\\Users\\tom, then none of them is meant as one."""
    lone = '"' if _VALID_ESCAPES.fullmatch(text) else r'["\\]'
    escaped = re.sub(rf'(\\["\\])|{lone}', lambda found: found[1] or "\\" + found[0], text)
    return f'"{escaped}"'


def _check_numbers(value: object) -> None:
    """TOML's numbers have 64 bits. tomllib accepts more, even too many digits to print."""
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a number is too large")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_numbers(inner)
