"""The Python packages that an organiser adds for every bot."""

import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies import store
from ryzykanci_referee.bots.sandbox.inventory import added_packages
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import TOML_LIMIT, read_text

_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(\[[\w\s,.-]*\])?\s*([<>=!~;][^@/]*)?", re.ASCII)
_PROVIDED = {"ryzykanci", "grpcio", "protobuf"}


def change_packages(wanted: Sequence[str], unwanted: Sequence[str] = ()) -> None:
    """Makes all the changes or none. Packages that are not named keep their versions."""
    wanted = [line for line in wanted if _name(line) not in _PROVIDED]
    with store.staging() as staging:
        pins = {_name(name): f"{name}=={version}" for name, version in added_packages().items()}
        for name in unwanted:
            if _name(name) not in pins:
                raise BadInput(f"{name} was never added. `ryzykanci doctor` lists the added ones.")
        named = set(map(_name, [*wanted, *unwanted]))
        lines = [*wanted, *(pin for name, pin in pins.items() if name not in named)]
        folder = staging / "packages"
        folder.mkdir()
        if lines:  # Wheels only: installing from source would run the package's code.
            options = ["--only-binary=:all:", f"--target={folder}"]
            store.run_tool([*_installer(), *options, *lines], staging)
        for origin in folder.glob("*.dist-info/direct_url.json"):
            origin.unlink()
        store.publish(folder, cache_dirs.python_packages())


def read_requirements(path: Path) -> list[str]:
    text = read_text(path, TOML_LIMIT).replace("\\\n", " ")
    lines = (re.sub(r"#.*|\s--hash[= ]\S+", "", line).strip() for line in text.split("\n"))
    return checked(filter(None, lines), f"{path}: ")


def checked(requirements: Iterable[str], where: str = "") -> list[str]:
    lines = [line.strip() for line in requirements]
    for line in lines:
        if not _REQUIREMENT.fullmatch(line) or line.endswith((".whl", ".tar.gz", ".zip")):
            raise BadInput(
                f"{where}{line} is not a package name. Write it like numpy or numpy==2.2.0."
            )
    return lines


def _name(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _installer() -> list[str]:
    """An environment that pipx or uv made has no pip of its own."""
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "install", "--no-user"]
    if shutil.which("uv"):
        python = f"--python={sys.executable}"
        return ["uv", "pip", "install", python, "--compile-bytecode", "--link-mode=copy"]
    return ["pip3", f"--python={sys.executable}", "install", "--no-user"]
