"""The site's accounts, from the server's command line."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import remark, say
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import read_text
from ryzykanci_referee.ladder.ladder import Ladder
from ryzykanci_referee.ladder.people import accounts
from ryzykanci_referee.ladder.people.class_lists.enrolment import enrol_class
from ryzykanci_referee.ladder.people.class_lists.reader import SIZE_LIMIT, read_class_list
from ryzykanci_referee.ladder.results.export import csv_text

Url = Annotated[
    str, Option(help="The site's address.", show_default="the url setting, or else port 8000 here")
]


def admin(
    nickname: Annotated[str, Argument(metavar="NICKNAME", help="Created if it does not exist.")],
    folder: options.LadderFolder = options.LADDER,
    url: Url = "",
) -> None:
    """Make an account an admin, and print a link that sets a new password for it."""
    ladder = Ladder(folder)
    with ladder.writing() as session:
        known = accounts.account_called(session, nickname)
        account = known or accounts.add_account(session, nickname)
        accounts.change_flags(session, account, blocked=False, admin=True)
        link = _address(ladder, url) + accounts.reset_password(session, account)
    how = "Its password, sessions and tokens are revoked." if known else "The account is new."
    say(f"{account.nickname} is an admin. {how} This link works once:\n\n  {link}")


def class_list(
    file: Annotated[
        Path, Argument(metavar="FILE", help="CSV, with headings like name,email,team.")
    ],
    folder: options.LadderFolder = options.LADDER,
    url: Url = "",
) -> None:
    """Make accounts for a class, and print their one-time sign-in links as CSV."""
    ladder, text = Ladder(folder), read_text(file, SIZE_LIMIT)
    try:
        people = read_class_list(text.encode(errors="replace"))
        with ladder.writing() as session:
            rows, summary = enrol_class(session, people, _address(ladder, url))
    except BadInput as error:
        raise BadInput(f"{file}: {error}") from None
    sys.stdout.buffer.write(csv_text([vars(row) for row in rows]).encode("utf-8-sig"))
    sys.stdout.flush()
    remark(summary)


def _address(ladder: Ladder, url: str) -> str:
    return url.rstrip("/") or ladder.settings.url or "http://127.0.0.1:8000"
