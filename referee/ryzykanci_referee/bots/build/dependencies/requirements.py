"""A bot's requirements.txt where nobody need approve it: at home, and on Dask workers."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from ryzykanci_referee.bots.build.dependencies import python_libraries
from ryzykanci_referee.bots.build.dependencies.fetch.download import Watch
from ryzykanci_referee.bots.build.dependencies.manifests import pip
from ryzykanci_referee.bots.build.dependencies.manifests.sources import Sources
from ryzykanci_referee.bots.build.dependencies.package import Package
from ryzykanci_referee.bots.packaging.build_record import binary_products
from ryzykanci_referee.bots.packaging.left_out import kept_paths
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import Failed, UserFacingError
from ryzykanci_referee.files import TOML_LIMIT, read_text

Warn = Callable[[str], None]


def with_requirements(
    program: Program,
    folder: Path,
    warn: Warn,
    busy: Callable[[str], AbstractContextManager[object]],
) -> Program:
    """If the packages cannot be had, it only warns: the bot may run without them."""
    if not pip.may_run_python(program):
        return program
    try:
        text = read_text(folder / pip.REQUIREMENTS, TOML_LIMIT)
        packages = _usable(text, kept_paths(folder, binary_products(folder)), warn)
        pins = python_libraries.latest_pins(packages, bool(program.sandbox), Watch(), busy)
        return python_libraries.with_pins(program, pins, Watch())
    except UserFacingError as error:
        warn(f"The packages in {folder / pip.REQUIREMENTS} were not installed. {error}")
        return program


def pins_for(program: Program, archive: bytes, watch: Watch) -> list[str]:
    """Empty if they are refused, since the bot may run without them. Raises DownloadFailed."""
    if not pip.may_run_python(program):
        return []
    try:
        sources = Sources(archive)
        text = sources.text(pip.REQUIREMENTS, TOML_LIMIT)
        packages = _usable(text, sources.names, lambda _: None)
        return python_libraries.latest_pins(packages, bool(program.sandbox), watch)
    except Failed:
        return []


def _usable(text: str, files: Iterable[str], warn: Warn) -> list[Package]:
    packages, own = [], pip.included_packages(files)
    for line in pip.lines(text):
        try:
            package = pip.parse(line, {})
        except Failed as refusal:
            warn(f"{refusal} It is skipped here, and a contest would refuse it.")
            continue
        if package and package.name not in own:
            packages.append(package)
    return packages
