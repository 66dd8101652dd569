"""Files that a command writes at the end of a long run."""

import os
from pathlib import Path

from ryzykanci_referee.errors import BadInput, Failed


def check_writable(path: Path) -> None:
    """Call this before the run, so that a wrong path wastes no games."""
    if os.path.isdir(path):
        raise BadInput(f"{path}: this is a folder. Give a file.")
    if not os.path.isdir(path.parent):
        raise BadInput(f"{path}: there is no folder {path.parent}.")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise BadInput(f"{path}: it cannot be written to.")


def write_text(path: Path, text: str) -> None:
    """The old file stays whole if this fails."""
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f"{target.name}.part")
    try:
        unfinished.write_bytes(text.encode())
        unfinished.replace(target)
    except OSError as error:
        unfinished.unlink(missing_ok=True)
        raise Failed(f"{path}: {error.strerror}. To try again, add --resume.") from None
