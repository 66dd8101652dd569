"""Which of the packages that an upload names a host lacks."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import distributions, version
from pathlib import Path

from packaging.markers import default_environment
from packaging.utils import canonicalize_name

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies.manifests import cargo, go, maven, npm, pip
from ryzykanci_referee.bots.build.dependencies.manifests.sources import Sources
from ryzykanci_referee.bots.build.dependencies.package import Package as Package
from ryzykanci_referee.bots.packaging.manifest import MANIFEST, parse_manifest
from ryzykanci_referee.bots.sandbox.inventory import added_packages

Stock = dict[str, dict[str, list[str]]]
"""For "pip", "cargo", "go", "npm" and "maven", the versions of each package that a host has.

A registry is left out if builds can download from it. "markers" describes the host's Python, for
requirements such as `colorama; os_name == "nt"`.
"""
_BUILT = {"cargo": cargo.read, "go": go.read, "npm": npm.read, "maven": maven.read}
_PRIVATE_MARKERS = ("platform_release", "platform_version")


def stock(sandboxed: bool = True) -> Stock:
    """What this host has for a ladder's bots."""
    markers = default_environment().items()
    found = {
        "pip": _grouped([*python_stock(sandboxed).items(), *approved_python()]),
        "markers": {name: [str(value)] for name, value in markers if name not in _PRIVATE_MARKERS},
    }
    if sandboxed:
        for registry, list_packages in _LISTS.items():
            found[registry] = _grouped(list_packages(cache_dirs.dependencies() / registry))
    return found


def only(stock: Stock, *registries: str) -> Stock:
    """With this, `named` and `missing` read only the lists for those registries."""
    return {key: stock[key] for key in stock if key in (*registries, "markers")}


def missing(archive: bytes, stock: Stock) -> list[Package]:
    """For an Upload's archive. Raises Failed, with the reason, if a requirement is refused."""
    lacking = (package for package in named(archive, stock) if not has(stock, package))
    return sorted({p if p.registry == "pip" else replace(p, features=()) for p in lacking})


def has(stock: Stock, package: Package) -> bool:
    return package.is_among(stock[package.registry].get(package.name, []))


def named(archive: bytes, stock: Stock) -> list[Package]:
    """All that it asks of the stock's registries, whether the host has them or not."""
    sources = Sources(archive)
    program = parse_manifest(sources.text(MANIFEST), Path(MANIFEST), "bot")
    packages: set[Package] = set()
    if "pip" in stock and pip.may_run_python(program):
        markers = {name: values[0] for name, values in stock.get("markers", {}).items()}
        packages.update(pip.read(sources, markers))
    for registry, read in _BUILT.items():
        if program.build and registry in stock:  # Only a build can install them.
            packages.update(read(sources))
    return sorted(packages)


def is_binding(archive: bytes) -> bool:
    """Whether its requirements.txt must be met before the bot is even tried.

    A build shows by itself whether it lacks a package. `pip freeze` lists the SDK, and much else
    that a bot never imports.
    """
    sources = Sources(archive)
    program = parse_manifest(sources.text(MANIFEST), Path(MANIFEST), "bot")
    if program.build or not program.runs_python:
        return False
    return not pip.names_the_sdk(sources.text(pip.REQUIREMENTS))


def approved_python() -> list[tuple[str, str]]:
    """The names and versions that a bot gets if its requirements.txt asks for them."""
    wheels = (path.name.split("-")[:2] for path in cache_dirs.approved_wheels().glob("*.whl"))
    return sorted((canonicalize_name(name), number) for name, number in wheels)


def python_stock(sandboxed: bool) -> dict[str, str]:
    """The version of each Python package that every bot can import."""
    if sandboxed:
        pairs = [*added_packages().items(), ("typing-extensions", version("typing-extensions"))]
    else:  # The first on the path wins.
        about = [each.metadata for each in distributions()][::-1]
        pairs = [(each["Name"], each["Version"]) for each in about if "Name" in each]
    return {canonicalize_name(name): number for name, number in pairs}


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name, number in sorted(set(pairs)):
        groups.setdefault(name, []).append(number)
    return groups


def _crates(folder: Path) -> Iterator[tuple[str, str]]:
    for path in folder.glob("*"):
        if found := re.fullmatch(r"(.+?)-(\d+\.\d+\.\d+.*)", path.name):
            yield found[1], found[2]


def _go_modules(folder: Path) -> Iterator[tuple[str, str]]:
    def unescaped(text: str) -> str:
        return re.sub("!(.)", lambda letter: letter[1].upper(), text)

    for path in (top := folder / "cache/download").glob("**/@v/*.zip"):
        yield unescaped(path.parent.parent.relative_to(top).as_posix()), unescaped(path.stem)


def _npm_packages(folder: Path) -> Iterator[tuple[str, str]]:
    if (path := folder / "versions.json").exists():
        for name, versions in json.loads(path.read_bytes()).items():
            yield from ((name, version) for version in versions)


def _maven_artifacts(folder: Path) -> Iterator[tuple[str, str]]:
    for path in folder.glob("*/*/**/*.pom"):
        *group, artifact, version = path.parent.relative_to(folder).parts
        # Maven also reads the .pom of versions that it does not go on to download.
        if any(path.parent.glob("*.jar")) or b"<packaging>pom<" in path.read_bytes():
            yield f"{'.'.join(group)}:{artifact}", version


_LISTS = {"cargo": _crates, "go": _go_modules, "npm": _npm_packages, "maven": _maven_artifacts}
