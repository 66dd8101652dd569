"""Handling what people and bots have written."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

# Control characters except tab and newline, and those that reverse the direction of text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# ECMA-48: colours and cursor moves, titles and links, and the choice of a character set.
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\a\x1b\n]*+(?:\a|\x1b\\)|[()][0B])")


def without_colours(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def printable(text: str) -> str:
    """The text without control characters, so that it is safe to print to a terminal."""
    return _UNPRINTABLE.sub("\ufffd", without_colours(text).replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def folded(name: str) -> str:
    """A name without its letter case, accents, spaces and punctuation."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("ł", "l"))
    return "".join(letter for letter in plain if letter.isalnum())


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, if any is near."""
    by_fold = {folded(name): name for name in known}
    near = get_close_matches(folded(word[:100]), by_fold, n=1, cutoff=0.7)
    return f" Did you mean {by_fold[near[0]]}?" if near else ""


def spreadsheet_cell(value: object) -> object:
    """Text that a spreadsheet would read as a formula gets an apostrophe."""
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return round(value, 4) if isinstance(value, float) else value


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def milliseconds(seconds: float) -> str:
    """With two or three digits that matter, and no unit."""
    return f"{1000 * seconds:,.{2 if seconds < 0.001 else 1 if seconds < 0.1 else 0}f}"


def listed(names: Sequence[str]) -> str:
    """Like "A, B and C"."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def some_of(names: Sequence[str]) -> str:
    """A short list for a sentence, like "A and B", or "A, B, C and 4 more"."""
    return listed([*names[:3], f"{len(names) - 3:,} more"] if len(names) > 4 else names)
