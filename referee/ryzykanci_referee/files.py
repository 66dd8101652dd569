"""Reading the files that people write, however their editors have saved them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from ryzykanci_referee.errors import BadInput

TOML_LIMIT = 64_000
_SPACED_KEY = re.compile(
    r"^([ \t]*+\[?)([^\W\d][\w-]*+(?:[ \t]++[\w-]++)*+)([ \t]*+(?:=|\][ \t]*+$))", re.MULTILINE
)
# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")
_TYPOGRAPHY = str.maketrans("“”„‘’\u00a0", '"""\'\' ')


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with a BOM, or else Windows-1250. Every kind of line end becomes \\n."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1250", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def read_text(path: Path, limit: int) -> str:
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder. Give a file in it.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. Check the path.") from None
    if len(data) > limit:
        raise BadInput(f"{path}: larger than the limit of {limit:,} bytes. Is it the right file?")
    return decode(data)


def read_toml(path: Path, example: str) -> dict[str, Any]:
    return parse_toml(read_text(path, TOML_LIMIT), path, example)


def parse_toml(text: str, path: Path, example: str) -> dict[str, Any]:
    """`example` is a right line, to show beside a wrong one."""
    try:
        if _LONG_KEY.search(text):
            raise ValueError("a key has over 32 parts")
        try:
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            # People write keys with spaces and accents bare, and word processors curl quotes.
            table = tomllib.loads(_SPACED_KEY.sub(r'\1"\2"\3', text.translate(_TYPOGRAPHY)))
        _check_numbers(table)
        return table
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}. Lines look like: {example}") from None


def _check_numbers(value: object) -> None:
    """TOML's have 64 bits. tomllib takes any, even one too long to be printed in a message."""
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError("a number is too large")
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_numbers(inner)
