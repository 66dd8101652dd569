"""Paths as they are written on Windows and macOS, and what they mean on Linux."""

import os
import re
import unicodedata
from pathlib import Path

_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z]:[/\\]|~[/\\]")
_MOST_WORDS = 32
"""Each may take a look through a large folder."""


def path_parts(written: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", written) if part not in ("", ".")]


def loosely(name: str) -> str:
    """Names that are equal after this are one file on macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def is_absolute(written: str) -> bool:
    """On any system."""
    return bool(_ABSOLUTE.match(written))


def true_spelling(folder: Path, written: str) -> str | None:
    """The path in the folder that Windows or macOS would open. It never looks outside."""
    found: list[str] = []
    for part in () if is_absolute(written) else path_parts(written):
        parent = folder.joinpath(*found)
        try:
            names = [] if found and parent.is_symlink() else sorted(os.listdir(parent))
        except OSError:
            return None
        alike = [part] if part in names else [n for n in names if loosely(n) == loosely(part)]
        if not alike:
            return None
        found.append(alike[0])
    return "/".join(found) or None


def portable_command(run: tuple[str, ...], folder: Path | None) -> tuple[str, ...]:
    """`run` with each path spelled as the file is. A word that names no file stays as it is."""
    if folder is None:
        return run
    arguments = (_argument(word, folder) for word in run[1:_MOST_WORDS])
    return (_program(run[0], folder), *arguments, *run[_MOST_WORDS:])


def _program(word: str, folder: Path) -> str:
    bare = re.sub(r"\.exe$", "", word, flags=re.IGNORECASE)
    has_folder = bool(re.search(r"[/\\]", word))
    if (has_folder and os.path.lexists(folder / word)) or (bare == word and not has_folder):
        return word
    for written in (word, bare):
        if (found := true_spelling(folder, written)) and not os.path.isdir(folder / found):
            return f"./{found}"
    return word if has_folder else bare


def _argument(word: str, folder: Path) -> str:
    if not re.search(r"[/\\.]", word) or os.path.lexists(folder / word):
        return word
    found = true_spelling(folder, word)
    return f"./{found}" if found and word.startswith(("./", ".\\")) else found or word
