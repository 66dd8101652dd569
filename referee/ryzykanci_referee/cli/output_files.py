"""Files that a command writes at the end of a long run."""

import os
from pathlib import Path

from ryzykanci_referee.cli.terminal import remark
from ryzykanci_referee.errors import BadInput, Failed


def check_writable(path: Path) -> None:
    """Call this before the run, so that a wrong path wastes no games."""
    if os.path.isdir(path):
        raise BadInput(f"{path}: this is a folder. Give a file.")
    if not os.path.isdir(path.parent):
        raise BadInput(f"{path}: there is no folder {path.parent}.")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise BadInput(f"{path}: it cannot be written to.")


def write_report(path: Path, page: str) -> None:
    try:
        path.write_bytes(page.encode())
    except OSError as error:
        raise Failed(f"{path}: {error.strerror}. To write it again, add --resume.") from None
    remark(f"The report is in {path}", "dim")
