"""The toolchains and the added Python packages that bots get."""

import re
import shlex
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import distributions

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.kits import TOOLCHAINS, Language
from ryzykanci_referee.bots.limits import Limits, Sandbox
from ryzykanci_referee.bots.sandbox.probe import attempt

_VERSION_COMMANDS = {
    "python": "python --version",
    "go": "go version",
    "rust": "cargo --version >/dev/null && rustc --version",
    "java": "javac -version",
    "maven": "mvn --version",
    "node": "node --version",
    "npm": "npm --version",
    "c++": "c++ --version",
    "cmake": "cmake --version",
} | {
    name: f"{name} --version"
    for name in "make clang protoc ruby perl php dotnet ghc ocaml julia swift Rscript".split()
}
_VERSION = re.compile(r"\d+(?:\.\d+)+|\d+$")


@dataclass(frozen=True)
class Available:
    """Each maps a name to a version."""

    toolchains: dict[str, str]
    packages: dict[str, str]


def available(sandbox: Sandbox) -> Available:
    """Only the first call starts a sandbox, which takes seconds and may raise a HostFault."""
    return Available(dict(_toolchains(replace(sandbox, limits=Limits()))), added_packages())


def missing_tools(language: Language, sandbox: Sandbox) -> list[str]:
    """What that language's kit needs and the sandbox does not have."""
    missing = [name for name in TOOLCHAINS[language] if name not in available(sandbox).toolchains]
    if language is Language.CPP and attempt(sandbox, ["which", "grpc_cpp_plugin"])[0].status:
        missing.append("gRPC for C++")
    return missing


def added_packages() -> dict[str, str]:
    found = distributions(path=[str(cache_dirs.python_packages().resolve())])
    return dict(sorted((package.name, package.version) for package in found))


@cache
def _toolchains(sandbox: Sandbox) -> dict[str, str]:
    added = {folder.name: f"{shlex.quote(folder.name)} --version" for folder in sandbox.toolchains}
    commands = added | _VERSION_COMMANDS
    lines = [
        f'said=$({{ {command}; }} 2>&1) && echo {number} $(echo "$said" | head -n 2)'
        for number, command in enumerate(commands.values())
    ]
    _, log = attempt(sandbox, ["sh", "-fc", "\n".join(lines)])
    answers = dict(line.partition(" ")[::2] for line in log.text().splitlines())
    versions = {}
    for number, name in enumerate(commands):
        if str(number) in answers or name in added:
            version = _VERSION.search(answers.get(str(number), ""))
            versions[name] = version[0] if version else "unknown"
    return versions
