"""The `run` of a bot.toml as a list of words, on whichever system it was written."""

import os
import re
import shlex
from pathlib import Path

from ryzykanci_referee.errors import BadInput

EXAMPLE = 'run = "python bot.py"'
_SHELL_WORDS = {"&&", "||", "|", ";", ">", ">>", "<", "2>&1", "&"}
_WINDOWS_PYTHON = re.compile(r"(pyw?|python[3w]?)(\.exe)?", re.IGNORECASE)
ESCAPES = str.maketrans(
    {"\b": r"\b", "\f": r"\f", "\r": r"\r", "\t": r"\t", "\n": r"\n", "\x1b": r"\e"}
)
_SURELY_A_PATH = re.compile(r"""[\w.][\b\f\r\x1b]\w|^["']?\.[\t\n]\w|\.exe["']?$""")
_LIKE_A_PATH = re.compile(r"""["']?(\.|\w[\w-]*+)([/\\\t\n][\w-]++)++\.\w++["']?""")


def parse_run(path: Path, run: object, manifest: str) -> tuple[str, ...]:
    """`manifest` is the text of the whole file."""
    if isinstance(run, str):
        run = _split(path, " ".join(_with_backslashes(run.split(" "), manifest)))
    elif isinstance(run, list) and all(isinstance(word, str) for word in run):
        run = _with_backslashes(run, manifest)
    if not run:
        raise BadInput(f"{path}: run is missing or empty. Add a line like: {EXAMPLE}")
    if not isinstance(run, list) or not all(isinstance(w, str) and "\0" not in w for w in run):
        raise BadInput(f"{path}: run must be text or a list of texts, like: {EXAMPLE}")
    if run[0] not in ("python", "python3") and _WINDOWS_PYTHON.fullmatch(run[0]):
        has_version = len(run) > 1 and re.fullmatch(r"-3[\d.-]*", run[1])  # py -3.12
        return ("python", *run[2 if has_version else 1 :])
    return tuple(run)


def with_plain_quotes(command: str) -> str:
    """An editor may have curled the quotes around a word, or made a space unbreakable."""
    return re.sub(r"(?<!\S)‘([^‘’]*+)’(?!\S)", r"'\1'", command.replace("\xa0", " "))


def _with_backslashes(words: list[str], manifest: str) -> list[str]:
    r"""TOML reads "src\bot.py" as src, a backspace and ot.py. This undoes that in paths."""

    def restored(word: str, is_first: bool) -> str:
        is_path = _SURELY_A_PATH.search(word) or (not is_first and _LIKE_A_PATH.fullmatch(word))
        written = word.translate(ESCAPES)
        return written if is_path and written.strip('"') in manifest else word

    return [restored(word, index == 0) for index, word in enumerate(words)]


def _split(path: Path, run: str) -> list[str]:
    """As a shell would, but a backslash before a letter or a digit belongs to a path."""
    if "\0" in run:
        return [run]
    marked = re.sub(r"\\\\|(\\)(?=\w)", lambda m: "\0" if m[1] else m[0], with_plain_quotes(run))
    lexer = shlex.shlex(marked, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = [word.replace("\0", "\\") for word in lexer]
    except ValueError as error:
        raise BadInput(f"{path}: run: {str(error).lower()}. Fix it, or use a list.") from None
    if shell_words := _SHELL_WORDS.intersection(words):
        raise BadInput(
            f"{path}: run has no shell, so {min(shell_words)} cannot work. "
            "Move the other steps to build, or into a script."
        )
    return words
