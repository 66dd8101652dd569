"""Writing the viewer to the file that --html names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ryzykanci_referee.errors import BadInput

_ADVICE = "Give --html a file like game.html."


def check_page(out: Path, replays: Sequence[Path]) -> None:
    """Refuse a wrong path before the work starts, and make its folder."""
    with _explained(out):
        if out.is_dir():
            raise BadInput(f"{out}: this is a folder. {_ADVICE}")
        if out.exists() and (out.suffix.lower() == ".json" or any(map(out.samefile, replays))):
            raise BadInput(f"{out}: the page would replace it. Give --html a name like game.html.")
        out.parent.mkdir(parents=True, exist_ok=True)


def write_page(out: Path, page: str) -> None:
    with _explained(out):
        out.write_bytes(page.encode())


@contextmanager
def _explained(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{out}: {error.strerror}. {_ADVICE}") from None
