"""Which files in a bot's folder were made by tools, and so are left out of an upload."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from functools import cache
from itertools import accumulate
from pathlib import Path

STATE_FOLDER = ".ryzykanci"
ALWAYS_LEFT_OUT = frozenset(
    {STATE_FOLDER, ".git", ".hg", ".idea", ".vscode", ".venv", ".gradle", ".DS_Store", "__MACOSX"}
    | {"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}
)
_BUILDS_INTO_TARGET = {"Cargo.toml", "pom.xml", "build.sbt", "project.clj"}
_ENVIRONMENT_PARTS = {"pyvenv.cfg", "Scripts", "lib64"}
_IN_ITS_LIB = re.compile(r"site-packages|(python|pypy)\d[\d.]*t?")
_OWN_SCRIPT = re.compile(r"(?!activate).*\.(sh|py|js|rb|pl|lua|php)")

_Listing = Callable[[str], AbstractSet[str]]
"""The names in a folder, by its relative path. A file has none."""


def kept_paths(folder: Path, products: Iterable[str] = (), strict: bool = False) -> Iterator[str]:
    """Of its files and links, relative. If `strict`, a folder that cannot be read is an OSError."""
    listing = _folder_listing(folder)

    def fail(error: OSError) -> None:
        raise error

    made = set(products)
    for parent, folders, files in os.walk(folder, onerror=fail if strict else None):
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        paths = (prefix + name for name in folders + files)
        kept = {path for path in paths if path not in made and not _is_left_out(path, listing)}
        links = [name for name in folders if os.path.islink(Path(parent, name))]
        folders[:] = [name for name in folders if prefix + name in kept]
        yield from (prefix + name for name in links + files if prefix + name in kept)


def left_out_among(paths: Iterable[str]) -> Callable[[str], bool]:
    """For an archive with these paths: whether one is left out, itself or with its folder."""
    listings: defaultdict[str, set[str]] = defaultdict(set)
    for path in paths:
        while path:
            path, _, name = path.rpartition("/")
            if name in listings[path]:
                break
            listings[path].add(name)

    @cache
    def itself(path: str) -> bool:
        return _is_left_out(path, lambda folder: listings.get(folder, frozenset()))

    return lambda path: any(map(itself, _with_parents(path)))


def is_left_out(folder: Path, path: str) -> bool:
    listing = _folder_listing(folder)
    return any(_is_left_out(each, listing) for each in _with_parents(path))


def _with_parents(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), "{}/{}".format)


def _folder_listing(folder: Path) -> _Listing:
    @cache
    def listing(path: str) -> AbstractSet[str]:
        try:
            return set(os.listdir(folder / path))
        except OSError:
            return set()

    return listing


def _is_left_out(path: str, listing: _Listing) -> bool:
    parent, _, name = path.rpartition("/")
    if name in ALWAYS_LEFT_OUT or name.startswith("._"):
        return True
    inside, beside = listing(path), listing(parent)
    if name == "target" and ("CACHEDIR.TAG" in inside or _BUILDS_INTO_TARGET & beside):
        return True
    if "conda-meta" in inside:
        return "bot.toml" not in inside
    if "pyvenv.cfg" in inside:
        return not any(own.lower().endswith((".py", "bot.toml")) for own in inside)
    # `python -m venv .` mixes an environment with the author's files.
    above, _, parent_name = parent.rpartition("/")
    if parent_name.lower() == "lib" and _IN_ITS_LIB.fullmatch(name):
        return "pyvenv.cfg" in listing(above)
    if parent_name == "bin" and "pyvenv.cfg" in listing(above):
        return not _OWN_SCRIPT.fullmatch(name)
    return name in _ENVIRONMENT_PARTS and "pyvenv.cfg" in beside
