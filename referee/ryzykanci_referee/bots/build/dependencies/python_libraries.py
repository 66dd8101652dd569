"""The Python packages that one bot gets, because its requirements.txt names them.

Each version of a package has a folder of its own, and goes only on the PYTHONPATH of the bots that
need it. So no package can affect another bot, or the user's own environment.
"""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.build.dependencies.fetch import pip
from ryzykanci_referee.bots.build.dependencies.fetch.download import (
    Download,
    DownloadFailed,
    Refused,
    Watch,
    downloading,
)
from ryzykanci_referee.bots.build.dependencies.missing import python_stock
from ryzykanci_referee.bots.build.dependencies.package import Package
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.bots.sandbox.export import make_readable
from ryzykanci_referee.bots.sandbox.mounts.python import LIBRARIES


def split(packages: Sequence[Package], sandboxed: bool) -> tuple[list[str], list[str]]:
    """The requirements that what every bot has does not meet, and pins of those that it meets."""
    shared = python_stock(sandboxed) if packages else {}
    unmet = {
        p.name
        for p in packages
        if p.features or p.name not in shared or not p.is_among([shared[p.name]])
    }
    wanted = sorted(package.spelled for package in packages if package.name in unmet)
    return wanted, sorted({f"{p.name}=={shared[p.name]}" for p in packages if p.name not in unmet})


def approved_pins(packages: Sequence[Package], sandboxed: bool, watch: Watch) -> list[str]:
    """Chosen from the approved wheels alone. Raises Refused or DownloadFailed."""
    wanted, constraints = split(packages, sandboxed)
    if not wanted:
        return []
    with downloading(watch) as download:
        return pip.resolve(download, wanted, constraints, cache_dirs.approved_wheels())


def latest_pins(
    packages: Sequence[Package],
    sandboxed: bool,
    watch: Watch,
    busy: Callable[[str], AbstractContextManager[object]] = lambda _: nullcontext(),
) -> list[str]:
    """From the registry the first time, and installed. After that, no network is needed."""
    wanted, constraints = split(packages, sandboxed)
    if not wanted:
        return []
    key = json.dumps([wanted, constraints, "" if sandboxed else sys.prefix])
    record = cache_dirs.python_libraries() / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
    with suppress(OSError, ValueError):
        pins: list[str] = json.loads(record.read_bytes())
        if all(_folder(pin).is_dir() for pin in pins):
            return pins
    with busy(f"Downloading {', '.join(wanted)}"), downloading(watch) as download:
        pins = pip.resolve(download, wanted, constraints, use_installed=not sandboxed)
        _install(download, pins)
        record.write_text(json.dumps(pins))
    return pins


def with_pins(program: Program, pins: Sequence[str], watch: Watch) -> Program:
    """Any that this machine lacks are downloaded. Raises DownloadFailed or Stopped."""
    if not pins:
        return program
    if not all(_folder(pin).is_dir() for pin in pins):
        try:
            with downloading(watch) as download:
                _install(download, pins)
        except Refused as refusal:  # They were to be had once, so the bot is not to blame.
            raise DownloadFailed(str(refusal)) from None
    if program.sandbox:
        own, paths = "", [f"{LIBRARIES}/{_folder(pin).name}" for pin in pins]
    else:
        own, paths = os.environ.get("PYTHONPATH", ""), [str(_folder(pin)) for pin in pins]
    paths = [program.env["PYTHONPATH"], *paths] if "PYTHONPATH" in program.env else [*paths, own]
    return replace(program, env=program.env | {"PYTHONPATH": os.pathsep.join(filter(None, paths))})


def unpack(download: Download, pins: Iterable[str], wheels: Path) -> dict[str, Path]:
    """Those that are not installed yet, for `keep`."""
    return {pin: pip.install(download, pin, wheels) for pin in pins if not _folder(pin).is_dir()}


def keep(unpacked: dict[str, Path]) -> None:
    cache_dirs.python_libraries().mkdir(parents=True, exist_ok=True)
    cache_dirs.python_libraries().chmod(0o755)
    for pin, folder in unpacked.items():
        make_readable(folder)
        try:
            folder.rename(_folder(pin))
        except OSError:
            if not _folder(pin).is_dir():  # If it is there, another process was quicker.
                raise


def _install(download: Download, pins: Sequence[str]) -> None:
    lacking, wheels = {p for p in pins if not _folder(p).is_dir()}, cache_dirs.approved_wheels()
    if not lacking <= pip.pins_in(wheels):
        wheels = pip.fetch_wheels(download, sorted(lacking), with_dependencies=False)
    keep(unpack(download, lacking, wheels))


def _folder(pin: str) -> Path:
    return cache_dirs.python_libraries() / pin.replace("==", "-")
