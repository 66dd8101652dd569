"""Causes in `run` itself: its program could not be started."""

import os
import re

from ryzykanci_referee.bots.build.hints import toolchain_hint
from ryzykanci_referee.bots.packaging.paths import is_absolute, path_parts
from ryzykanci_referee.check.diagnosis.evidence import Evidence
from ryzykanci_referee.check.diagnosis.files import OUTSIDE, why_missing

USE_PYTHON = "Begin `run` with `python`. That always means a Python that has the SDK."
_PYTHON = re.compile(r"(^|[/\\])python[\d.w]*(\.exe)?$", re.IGNORECASE)
_FOR_WINDOWS = re.compile(r"(.*\.(bat|cmd|ps1)|cmd|powershell)(\.exe)?", re.IGNORECASE)
_BINARIES = {b"MZ": "Windows", b"\xcf\xfa\xed\xfe": "macOS", b"\xca\xfe\xba\xbe": "macOS"}


def is_a_python(word: str) -> bool:
    return bool(_PYTHON.search(word))


def not_for_linux(word: str, content: bytes) -> str:
    """Advice if the program that `run` begins with is one that Linux cannot start."""
    if _FOR_WINDOWS.fullmatch(word):
        return f"{word} works only on Windows. In `run`, give the command that starts the bot."
    for magic, system in _BINARIES.items():
        if content.startswith(magic):
            return (
                f"{word} was compiled for {system}, and a ladder runs Linux. "
                "Include its sources, and add a `build` that compiles them."
            )
    return ""


def cannot_run(evidence: Evidence) -> str:
    word = evidence.run[0]
    name = re.escape(re.split(r"[/\\]", word)[-1])
    if not re.search(rf"(^cannot run|: exec:) .*{name}: ", evidence.lines[-1]):
        return ""
    found = evidence.find(word)
    content = evidence.read(found) if found else b""
    if is_a_python(word):
        return USE_PYTHON
    if os.name != "nt" and (foreign := not_for_linux(word, content)):
        return foreign
    if is_absolute(word) or ".." in path_parts(word):
        return f"{word} {OUTSIDE}"
    if content and word.lower().endswith(".py"):
        return f'Put `python` before it: run = "python {found}"'
    if not re.search(r"[/\\]", word):
        return f"To start a program in the bot's folder, write ./{found}" if content else ""
    if cause := _bad_script(evidence, word, content) or why_missing(evidence, word):
        return cause
    if found:
        return ""
    if evidence.program.build:
        return f"The build did not make {word}. Make `run` name the program that it does make."
    return f"There is no {word} in the bot's folder. Correct `run`, or add a `build` that makes it."


def missing_tool(evidence: Evidence) -> str:
    if not re.search(r"exited with status (127|9009) ", evidence.detail):
        return ""
    return toolchain_hint("\n".join(evidence.lines[-3:]), evidence.sandboxed)


def _bad_script(evidence: Evidence, word: str, content: bytes) -> str:
    first_line = content.partition(b"\n")[0]
    if not content:
        return ""
    if not evidence.uploaded:  # An upload is repaired.
        if "Permission denied" in evidence.log:
            return f"Make it executable: chmod +x {word}"
        if first_line.endswith(b"\r") or first_line.startswith(b"\xef\xbb\xbf#!"):
            return f"{word} was saved for Windows. Save it with LF line endings, and no BOM."
    if b"\0" in content:
        return ""
    if b"#!" not in first_line[:5]:
        return f"{word} has no #! line. In `run`, put its interpreter before it."
    return f"The program in the first line of {word} could not be started. Correct that line."
