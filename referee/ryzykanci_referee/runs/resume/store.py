"""Where journals are kept: beside --results, or else in the cache folder."""

import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.runs.results_file import is_stream, journal_beside
from ryzykanci_referee.runs.resume.journal import Journal, read_plan
from ryzykanci_referee.runs.resume.plan import Plan
from ryzykanci_referee.runs.resume.sources import changes_since
from ryzykanci_referee.text import some_of

_KEPT_SECONDS = 30 * 86_400


def new_path(command: str, results: Path | None) -> Path:
    if results and not is_stream(results):
        return journal_beside(results)
    for old in _folder().glob("*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                old.unlink()
    return _folder() / f"{_prefix(command)}-{secrets.token_hex(8)}.resume"


def find_journal(
    plan: Plan, programs: Sequence[Program], results: Path | None, warn: Callable[[str], None]
) -> Journal:
    """The latest one with this plan. Without one, the error says how the latest differs."""
    if results and journal_beside(results).exists():
        paths = [journal_beside(results)]
    else:
        found = _folder().glob(f"{_prefix(plan.command)}-*.resume")
        paths = sorted(found, key=os.path.getmtime, reverse=True)
    differences = []
    for path in paths:
        if (earlier := read_plan(path)) is None:
            differences.append(f"{path} is damaged")
        elif difference := plan.difference(earlier):
            differences.append(difference)
        elif (changes := changes_since(earlier.files, programs)).code:
            differences.append(f"{some_of(changes.code)} changed after it began")
        else:
            if changes.other:
                warn(
                    f"{some_of(changes.other)} changed after the run began. "
                    "If a bot reads such a file, begin a new run instead."
                )
            journal = Journal(path, earlier, warn)
            journal.load()
            return journal
    if differences:
        raise BadInput(
            f"The last run cannot be resumed like this: {differences[0]}. "
            "Give the same bots and settings, or leave out --resume to begin a new run."
        )
    where = (
        f"{journal_beside(results)} does not exist" if results else "none was begun in this folder"
    )
    advice = "" if results else " If it had --results, give that again."
    raise BadInput(f"There is no run of `{plan.command}` to resume: {where}.{advice}")


@contextmanager
def locked(journal: Path) -> Iterator[None]:
    """Refuse if another run writes this journal."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(journal))).hexdigest()[:32]
    with ExitStack() as stack:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(_folder() / f"{name}.lock", blocking=False))
        except Timeout:
            raise BadInput(
                f"That run is still going: another process writes {journal}. Stop it first."
            ) from None
        except OSError:
            pass  # A run needs no cache folder.
        yield


def _folder() -> Path:
    return cache_dirs.root() / "runs"


def _prefix(command: str) -> str:
    return f"{command}-{hashlib.sha256(os.getcwdb()).hexdigest()[:16]}"
