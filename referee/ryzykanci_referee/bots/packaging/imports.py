"""The modules beside a one-file bot that it imports. They are part of that bot."""

import ast
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from ryzykanci_referee.bots.packaging.left_out import kept_paths

SDK_MODULES = frozenset(
    {"ryzykanci", "ryzykanci_bots", "grpc", "google", "typing_extensions", "wasmtime"}
)
PROVIDED_MODULES = SDK_MODULES | sys.stdlib_module_names
"""What every Python bot can import."""


def files_of(script: Path) -> list[str]:
    """Its own name, and the paths of all that it imports from its folder, directly or not."""
    folder, files, seen = script.parent, [script.name], {script.stem}
    for path in files:  # The list grows.
        if path.lower().endswith(".py"):
            for module in sorted(set(_imported(folder / path)) - seen):
                seen.add(module)
                files += _module_files(folder, module)
    return files


def _module_files(folder: Path, module: str) -> list[str]:
    """Looked for in Python's own order. A package comes whole, with its data."""
    package = folder / module
    if not (package / "__init__.py").is_file():
        if (folder / f"{module}.py").is_file():
            return [f"{module}.py"]
        if module in PROVIDED_MODULES:
            return []
    paths = [f"{module}/{path}" for path in kept_paths(package) if (package / path).is_file()]
    return paths if any(path.endswith(".py") for path in paths) else []


def _imported(path: Path) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return  # Python will say what is wrong when the bot starts.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
