"""Writing a page to the file that --html names."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ryzykanci_referee.errors import BadInput

_ADVICE = "Give --html a file like game.html."


def check_page(out: Path, others: Sequence[Path] = ()) -> None:
    """Refuse a wrong path before the work starts, and make its folder. It spares `others`."""
    with _explained(out):
        if out.is_dir():
            raise BadInput(f"{out}: this is a folder. {_ADVICE}")
        is_other = os.path.realpath(out) in map(os.path.realpath, others)
        if is_other or (out.exists() and out.suffix.lower() == ".json"):
            raise BadInput(f"{out}: the page would replace it. Give --html a name like game.html.")
        out.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(out if out.exists() else out.parent, os.W_OK):
            raise BadInput(f"{out}: it cannot be written to. {_ADVICE}")


def write_page(out: Path, page: str) -> None:
    with _explained(out):
        out.write_bytes(page.encode())


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{out}: {error.strerror}. {_ADVICE}") from None
