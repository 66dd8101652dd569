"""The message for a failed build, with advice where the cause is known."""

import re

from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program

_NOT_FOUND = re.compile(
    r"(?<![\w./+-])([\w.+-]+): (?:command )?not found|'([\w.+-]+)' is not recognized"
    r"|cannot run ([\w.+-]+): No such"
)
_OFFLINE = re.compile(
    "offline|GOPROXY=off|ENOTCACHED|EAI_AGAIN|dial tcp|name resolution|not resolve host"
    "|network is unreachable|no matching package|directory source",
    re.IGNORECASE,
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
}


def build_failure(program: Program, how: str, log: Log) -> str:
    first = f"{program.name} did not build: `{program.build}` {how}."
    hint = toolchain_hint(program, log)
    if program.sandbox and _OFFLINE.search(log.tail(40)):
        hint = (
            "A sandboxed build has no network. Whoever runs this machine can download what it "
            "needs beforehand: `ryzykanci prepare` for the kits, with `--like FOLDER` for more."
        )
    return "\n".join(filter(None, [first, log.text().rstrip(), hint]))


def toolchain_hint(program: Program, log: Log) -> str:
    """What to install, if the log ends with a program or a module that was not found."""
    if program.sandbox and "ModuleNotFoundError" in log.tail(1):
        return (
            "The sandbox has none of your Python packages. Whoever runs this machine can add one: "
            "`ryzykanci prepare --package NAME`."
        )
    found = _NOT_FOUND.search(log.tail(3))
    if not found:
        return ""
    tool = found[found.lastindex or 0]
    where = (
        " under /usr, or add it as a toolchain" if program.sandbox else ", and put it on the PATH"
    )
    return f"`{tool}` was not found. Install {_TOOLCHAINS.get(tool, 'it')}{where}."
