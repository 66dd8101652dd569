"""The lines of a ladder's log."""

import traceback
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy.exc import DBAPIError

from ryzykanci_referee.errors import UserFacingError

Report = Callable[[str], None]


def never_raising(report: Report) -> Report:
    """A line that cannot be written is lost, and nothing else is."""

    def safe_report(line: str) -> None:
        with suppress(Exception):
            report(line)

    return safe_report


def cause_of(error: BaseException) -> str:
    """With a traceback only for a bug. A database's error would show the data of its query."""
    if isinstance(error, UserFacingError | OSError):
        return str(error)
    if isinstance(error, DBAPIError):
        return "The database refused it: " + str(error.orig).partition("\n")[0]
    return "".join(traceback.format_exception(error)).rstrip()
