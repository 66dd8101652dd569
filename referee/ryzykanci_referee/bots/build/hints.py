"""The message for a failed build, with advice where the cause is known."""

import os
import re

from ryzykanci_referee.bots.packaging.paths import true_spelling
from ryzykanci_referee.bots.packaging.run_line import ESCAPES
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program

_NOT_FOUND = re.compile(
    r"(?<![\w./+-])([\w.+-]+): (?:command )?not found|'([\w.+-]+)' is not recognized"
    r"|(?:cannot run |env: ['‘]?)([\w.+-]+)['’]?: No such"
)
_NO_FILE = re.compile(r"([^\s:'\"]+)['\"]?: (?:\[Errno 2\] )?(?:No such file|not found)")
_OFFLINE = re.compile(
    "offline|GOPROXY=off|ENOTCACHED|EAI_AGAIN|dial tcp|name resolution|not resolve host"
    "|network is unreachable|no matching package|directory source",
    re.IGNORECASE,
)
_RUNS_PIP = re.compile(r"\bpip[\d.]* install\b(?!.*(--no-index|\|\|))")
NO_PIP = (
    "A sandboxed build cannot use pip. Take it out of `build`: "
    "the packages in requirements.txt are installed for you."
)
_TOOLCHAINS = {
    "go": "Go",
    "cargo": "Rust (rustup)",
    "mvn": "Maven and a JDK",
    "java": "a JDK",
    "javac": "a JDK",
    "npm": "Node.js",
    "node": "Node.js",
    "cmake": "CMake and a C++ compiler",
    "g++": "a C++ compiler",
    "ruby": "Ruby",
    "lua": "Lua",
    "php": "PHP",
    "cc": "a C compiler",
    "gcc": "a C compiler",
}


def build_failure(program: Program, how: str, log: Log) -> str:
    first = f"{program.name} did not build: `{program.build}` {how}."
    hint = _misspelt_path(program, log) or toolchain_hint(log.tail(3), bool(program.sandbox))
    if "ModuleNotFoundError" in log.tail(1) and program.sandbox:
        hint = "If that module is a package, list it in requirements.txt."
    if program.sandbox and _OFFLINE.search(log.tail(40)):
        hint = (
            "A sandboxed build has no network. Whoever runs this machine can download what it "
            "needs beforehand: `ryzykanci prepare` for the kits, with `--like FOLDER` for more."
        )
    if program.sandbox and downloads_with_pip(program):
        hint = NO_PIP
    return "\n".join(filter(None, [first, log.text().rstrip(), hint]))


def downloads_with_pip(program: Program) -> bool:
    return bool(_RUNS_PIP.search((program.build or "")[:2000]))


def toolchain_hint(last_lines: str, sandboxed: bool) -> str:
    """What to install, if a log ends with a program that was not found."""
    found = _NOT_FOUND.search(last_lines)
    if not found:
        return ""
    tool = found[found.lastindex or 0]
    where = " under /usr, or add it as a toolchain" if sandboxed else ", and put it on the PATH"
    return f"`{tool}` was not found. Install {_TOOLCHAINS.get(tool, 'it')}{where}."


def _misspelt_path(program: Program, log: Log) -> str:
    """A file that the log misses, and that Windows or macOS would have found."""
    if program.folder is None or os.name == "nt":
        return ""
    for word in (program.build or "").split(" ")[:100]:
        written = word.translate(ESCAPES)
        if "\\" in written and (actual := true_spelling(program.folder, written)):
            return f"In `build`, write {written} as {actual}. Linux separates folders only with /."
    for written in _NO_FILE.findall(log.excerpt())[:10]:
        actual = true_spelling(program.folder, written)
        if actual and actual != written.removeprefix("./"):
            return f"The file is called {actual}, not {written}. On Linux, it must match exactly."
    return ""
