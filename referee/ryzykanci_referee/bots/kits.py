"""The starter kits."""

import shutil
from enum import StrEnum
from pathlib import Path

import ryzykanci_bots
from ryzykanci_referee.bots.packaging.build_record import NOT_SOURCES
from ryzykanci_referee.errors import BadInput

_PACKAGE = Path(ryzykanci_bots.__file__).parent
KITS = _PACKAGE / "kits"
# In the wheel, proto/ is inside the package. In a checkout, it is at the top.
PROTOS = next(
    p / "proto/ryzykanci" for p in (_PACKAGE, *_PACKAGE.parents) if (p / "proto").is_dir()
)


class Language(StrEnum):
    PYTHON = "python"
    GO = "go"
    RUST = "rust"
    JAVA = "java"
    TYPESCRIPT = "typescript"
    CPP = "cpp"


TOOLCHAINS = {
    Language.PYTHON: ("python",),
    Language.GO: ("go",),
    Language.RUST: ("rust", "c++"),  # Rust links with the C compiler.
    Language.JAVA: ("java", "maven"),
    Language.TYPESCRIPT: ("node", "npm"),
    Language.CPP: ("c++", "cmake", "protoc"),
}
"""What each kit needs, by the names in `sandbox/inventory.py`."""


def create_kit(folder: Path, language: Language, search: bool = False) -> None:
    """Fill a new or empty folder with a bot that builds and plays."""
    kit = KITS / language
    try:
        if folder.exists() and any(entry.name not in NOT_SOURCES for entry in folder.iterdir()):
            raise BadInput(f"{folder}: it is not empty. Give a new folder.")
        copy_over(kit, folder)
        if search:
            copy_over(KITS / "search" / language, folder)
        if language is not Language.PYTHON:
            copy_over(PROTOS, folder / "proto/ryzykanci")
    except OSError as error:
        raise BadInput(f"{folder}: {error.strerror}. Give a new folder.") from None


def strategy_file(folder: Path) -> Path:
    """The one file that a kit's author must read."""
    files = (path for path in folder.rglob("*") if path.stem.lower() == "strategy")
    return max(files, key=lambda path: path.stat().st_size)


def copy_over(source: Path, target: Path) -> None:
    """Copies contents but not permissions, because an installed package may be read-only."""
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        if entry.name not in NOT_SOURCES:
            (copy_over if entry.is_dir() else shutil.copyfile)(entry, target / entry.name)
