"""The Python packages that an organiser adds for every bot."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import store
from ryzykanci_referee.bots.build.dependencies.manifests import pip
from ryzykanci_referee.bots.build.dependencies.package import Package
from ryzykanci_referee.bots.sandbox.inventory import added_packages
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.files import TOML_LIMIT, read_text

# Wheels only: installing from source would run the package's code.
_INSTALL = (sys.executable, "-m", "pip", "install", "--no-user", "--only-binary=:all:")


def change_packages(wanted: Sequence[Package], unwanted: Sequence[Package] = ()) -> None:
    """Makes all the changes or none. Packages that are not named keep their versions."""
    with store.staging() as staging:
        added = {str(canonicalize_name(name)): number for name, number in added_packages().items()}
        for package in unwanted:
            if package.name not in added:
                raise BadInput(
                    f"{package.name} was never added. `ryzykanci doctor` lists the added ones."
                )
        named = {package.name for package in (*wanted, *unwanted)}
        lines = [package.spelled for package in wanted]
        lines += [f"{name}=={number}" for name, number in added.items() if name not in named]
        folder = staging / "packages"
        folder.mkdir()
        if lines:
            store.run_tool([*_INSTALL, f"--target={folder}", *lines], staging)
        for origin in folder.glob("*.dist-info/direct_url.json"):
            origin.unlink()
        store.publish(folder, cache_dirs.python_packages())


def read_requirements(path: Path) -> list[Package]:
    return parsed(pip.lines(read_text(path, TOML_LIMIT)), str(path))


def parsed(lines: Iterable[str], where: str) -> list[Package]:
    """Without those that every bot has, and those for other systems."""
    try:
        return [package for line in lines if (package := pip.parse(line.strip(), {}, where))]
    except Failed as refusal:
        raise BadInput(str(refusal)) from None
