"""The bot that BOT[@REVISION][:NAME=VALUE[,NAME=VALUE…]] names."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.parameters import checked_values
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.runs.revision import find_revised
from ryzykanci_referee.text import one_line

_VALUES_BEGIN = re.compile(r":(?=\s*\w+\s*=)")
_ONE_VALUE = re.compile(r"\s*([A-Za-z_][A-Za-z0-9_]*)\s*=(.*)", re.DOTALL)
# The other surrogates stand for bytes of a file's name that are not UTF-8.
_NOT_FOR_THE_SYSTEM = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")
_NAME_LIMIT = 200


def find_bot(word: str) -> Program:
    bot, values = split_values(word)
    return with_values(find_revised(bot), values)


def find_bots(words: Sequence[str]) -> list[Program]:
    return named_apart([find_bot(word) for word in words])


def named_apart(programs: Sequence[Program]) -> list[Program]:
    names = unique_names([program.name for program in programs])
    return [replace(program, name=name) for program, name in zip(programs, names, strict=True)]


def split_values(word: str) -> tuple[str, dict[str, str]]:
    """BOT[@REVISION], and the values. A path that exists wins, and then the longest one."""
    if _NOT_FOR_THE_SYSTEM.search(word):
        raise BadInput(f"{one_line(word)}: it has a character that no path or value can hold.")
    if _exists(word):
        return word, {}
    colons = [index for index, letter in enumerate(word) if letter == ":"]
    after_a_bot = [i for i in colons if _exists(word[:i]) or word[:i].lower() in BUNDLED]
    cuts = [match.start() for match in _VALUES_BEGIN.finditer(word)]
    if not cuts and not after_a_bot:
        return word, {}
    cut = max(after_a_bot) if after_a_bot else cuts[0]
    values: dict[str, str] = {}
    for part in word[cut + 1 :].split(","):
        if not (match := _ONE_VALUE.fullmatch(part)):
            comma = " Write a decimal point, not a comma." if values and part.isdecimal() else ""
            raise BadInput(
                f"{word}: {part!r} is not NAME=VALUE.{comma} An example: mybot:DEPTH=3,GREED=0.5"
            )
        if match[1] in values:
            raise BadInput(f"{word}: {match[1]} is given twice. Keep one.")
        values[match[1]] = match[2].strip()
    return word[:cut], values


def with_values(program: Program, values: dict[str, str]) -> Program:
    """The same build, run with these values. Its name shows them as they were written."""
    if not values:
        return program
    try:
        checked = checked_values(values, program.parameters, program.env)
    except BadInput as error:
        raise BadInput(f"{program.name}: {error}") from None
    name = f"{program.name}:{values_text(values)}"
    return replace(program, name=one_line(name)[:_NAME_LIMIT], values=checked)


def values_text(values: Mapping[str, object]) -> str:
    return ",".join(f"{name}={text}" for name, text in values.items())


def _exists(word: str) -> bool:
    return os.path.exists(os.path.expanduser(word))
