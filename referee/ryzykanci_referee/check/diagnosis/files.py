"""Causes in the files that a bot reads and writes."""

import os
import re

from ryzykanci_referee.bots.packaging.left_out import ALWAYS_LEFT_OUT, is_left_out
from ryzykanci_referee.bots.packaging.paths import is_absolute, loosely, path_parts
from ryzykanci_referee.check.diagnosis.evidence import Evidence

WHERE_TO_WRITE = (
    "On a ladder, a bot's own folder is read-only. Print to standard error instead, which goes to "
    "its log. Or write in the temporary folder (/tmp there), which lasts as long as the process."
)
OUTSIDE = (
    "is outside the bot's folder, so a ladder does not have it. "
    "Keep the file in that folder, and give its path from there."
)
ONE_FILE = 'put the bot in a folder of its own, with a bot.toml that says: run = "python {}"'
_READ_ONLY = re.compile(r"read-only file ?system|EROFS", re.IGNORECASE)
_NOT_FOUND = re.compile(
    r"no such file|cannot find|could not open|can(no|')t open|cannot load such|not found|ENOENT"
    r"|unable to access|NoSuchFile|can't locate",
    re.IGNORECASE,
)
_CANDIDATE = re.compile(
    r"""(?<!\w)'([^']+)'|"([^"]+)"|((?:[A-Za-z]:)?[^\s'"():,]*[./\\][^\s'"():,]+)"""
)
_PERSONAL = re.compile(r"[A-Za-z]:[/\\]|/(home|Users|root|mnt)/|~/|\.\.[/\\]")


def read_only(evidence: Evidence) -> str:
    refused = any(map(_READ_ONLY.search, evidence.error_lines))
    return WHERE_TO_WRITE if refused and evidence.uploaded else ""


def missing_file(evidence: Evidence) -> str:
    for line in filter(_NOT_FOUND.search, evidence.error_lines):
        found = list(_CANDIDATE.finditer(line))
        quoted = [match[1] or match[2] for match in found if not match[3]]
        written = quoted[-1:] if evidence.python_error else quoted or [m[3] for m in found]
        for path in (evidence.relative(each.replace("\\\\", "\\")) for each in written[:3]):
            if cause := why_missing(evidence, path, sure=bool(evidence.python_error or quoted)):
                return cause
    return ""


def why_missing(evidence: Evidence, path: str, sure: bool = False) -> str:
    """`sure` says that this path was not found. Otherwise it was only named beside an error."""
    if _PERSONAL.match(path) and (evidence.sandboxed or not os.path.exists(path)):
        return f"{path} {OUTSIDE}" if sure or evidence.uploaded else ""
    parts, folder = path_parts(path), evidence.program.folder
    if is_absolute(path) or ".." in parts or not parts:
        return ""
    found = next(filter(None, (evidence.find(path + end) for end in ("", ".js", ".rb"))), None)
    if found and (advice := misspelt(path, found)):
        return advice
    if not evidence.uploaded:
        return ""
    if found and evidence.program.file and found != evidence.program.file.name:
        return (
            f"{found} is not uploaded: a .py file brings only the modules that it imports. "
            f"To bring more, {ONE_FILE.format(evidence.program.file.name)}"
        )
    is_listed = f'"{path}"'.encode(errors="replace") in evidence.read("package.json")
    is_a_package = is_listed or evidence.find(f"node_modules/{parts[0]}")
    if sure and is_a_package and not evidence.program.build:
        return 'An upload has no node_modules. Add this to bot.toml: build = "npm install"'
    if ALWAYS_LEFT_OUT.intersection(parts) or (found and folder and is_left_out(folder, found)):
        if evidence.program.build:
            return ""
        return f"{path} is left out of an upload. Move it, or add a `build` that makes it."
    if evidence.python_error and evidence.program.digest and not found:
        return f"{path} is not in the upload. Upload the bot's whole folder, with a bot.toml."
    return ""


def misspelt(written: str, actual: str) -> str:
    """Advice if Linux would not take the one path for the other. `actual` may add an ending."""
    plain = "/".join(path_parts(written))
    if ("\\" in written and os.name != "nt") or not actual.startswith(plain):
        return spelling_advice(written, actual)
    return ""


def spelling_advice(written: str, actual: str) -> str:
    plain = "/".join(path_parts(written))
    if actual.startswith(plain):
        why = "Linux separates folders only with /"
    elif actual.casefold().startswith(plain.casefold()) or not loosely(actual).startswith(
        loosely(plain)
    ):
        why = "on Linux, letter case matters"
    else:
        return f"{written} and {actual} store their accents differently. Use a name with none."
    return f"The file is called {actual}, not {written}: {why}."
