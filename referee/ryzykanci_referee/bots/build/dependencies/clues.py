"""What the output of a failed build says about packages."""

import re

from ryzykanci_referee.bots.build.dependencies.manifests.maven import COORDINATES
from ryzykanci_referee.bots.build.dependencies.package import Package

# As when a bot turns on a feature of a crate that the host has.
_CRATE = re.compile(
    r"no matching package (?:named |found\s+searched package name: )`([\w-]{1,64})`"
    r'|failed to select a version for the requirement `([\w-]{1,64}) = "([\w .,*^~<>=+-]{1,100})"',
    re.ASCII,
)
_ARTIFACT = re.compile(r"Could not find artifact ([^\s:]+:[^\s:]+):(?:jar|pom):([^\s:]+) in")
_NOT_DOWNLOADED = re.compile(
    "offline|directory source|not resolve host|GOPROXY=off|dial tcp|ENOTCACHED|ETARGET|EAI_AGAIN"
    "|could not be resolved|ModuleNotFoundError|ImportError",
    re.IGNORECASE,
)
_MAX_CLUES = 20


def blames_a_package(output: str) -> bool:
    return bool(_NOT_DOWNLOADED.search(output))


def named_by_build(output: str) -> list[Package]:
    """Those that no file of the bot may name."""
    found = {Package("cargo", m[1] or m[2], m[3] or "") for m in _CRATE.finditer(output)}
    for name, version in _ARTIFACT.findall(output):
        if COORDINATES.fullmatch(f"{name}:{version}"):
            found.add(Package("maven", name, version))
    return sorted(found)[:_MAX_CLUES]
