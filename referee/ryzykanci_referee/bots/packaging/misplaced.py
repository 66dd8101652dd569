"""What to tell an author whose bot has no bot.toml at its top."""

import re
from collections.abc import Iterable

from ryzykanci_referee.text import some_of

_MISNAMED = re.compile(r"bot\.toml.+|.*bot.*\.toml|bot\.(tml|tolm)")


def misplaced_manifest(paths: Iterable[str]) -> str:
    """Advice that names the file that was probably meant. Empty if none of the paths is one."""
    nearest_first = sorted(paths, key=lambda path: (path.count("/"), path))
    names = {path: path.rpartition("/")[2].lower() for path in nearest_first}
    below = [path for path, name in names.items() if name == "bot.toml"]
    misnamed = next((p for p, n in names.items() if p not in below and _MISNAMED.fullmatch(n)), "")
    if misnamed and not (below and "/" in misnamed):
        hidden = " Windows may hide the .txt ending." if misnamed.lower().endswith(".txt") else ""
        folder = ", and give its folder alone" if "/" in misnamed else ""
        return f"Rename {misnamed} to bot.toml{folder}.{hidden}"
    if len(below) > 1:
        return f"There are {some_of(below)}. Give one of those folders alone."
    if below:
        return f"There is {below[0]}. Give the folder {below[0].rpartition('/')[0]} alone."
    return ""
