"""The copies of the kits that are timed. They stay in the cache, so that each is built once."""

import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from shutil import copytree

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.kits import Language, copy_over, create_kit
from ryzykanci_referee.bots.packaging.left_out import STATE_FOLDER
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.program import Program

PLAYOUT_TIMERS = Path(__file__).with_name("playouts")


def built_before() -> list[Language]:
    return [language for language in Language if _marker(_folder(language, False)).exists()]


def built_kit(language: Language, timer: bool, build: Callable[[Program], Program]) -> Program:
    """With `timer`, it is the search kit, and it times playouts in place of playing."""
    folder = _folder(language, timer)
    with tempfile.TemporaryDirectory() as fresh:
        create_kit(Path(fresh), language, search=timer)
        if timer:
            copy_over(PLAYOUT_TIMERS / language, Path(fresh))
        copytree(fresh, folder, dirs_exist_ok=True)
    _marker(folder).unlink(missing_ok=True)
    program = build(read_manifest(folder))
    _marker(folder).parent.mkdir(exist_ok=True)
    _marker(folder).touch()
    return program


def _folder(language: Language, timer: bool) -> Path:
    return cache_dirs.root() / ("simulators" if timer else "kits") / version("ryzykanci") / language


def _marker(folder: Path) -> Path:
    """Exists if the last build succeeded."""
    return folder / STATE_FOLDER / "timed"
