"""The site's accounts, from the server's command line."""

from typing import Annotated

from typer import Argument

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import say
from ryzykanci_referee.ladder.ladder import Ladder, site_address
from ryzykanci_referee.ladder.people import accounts, actions


def admin(
    nickname: Annotated[str, Argument(metavar="NICKNAME", help="Created if it does not exist.")],
    folder: options.LadderFolder = options.LADDER,
    url: options.SiteUrl = "",
) -> None:
    """Make an account an admin, and print a link that sets a new password for it."""
    ladder = Ladder(folder)
    with ladder.writing() as session:
        known = accounts.account_called(session, nickname)
        account = known or accounts.add_account(session, nickname)
        accounts.change_flags(session, account, blocked=False, admin=True)
        address = site_address(session, ladder.settings, url)
        link = address + accounts.reset_password(session, account)
        what = "Made an admin, with a new password"
        actions.record(session, actions.SHELL, what, account.called, account)
    how = "Its password, sessions and tokens are revoked." if known else "The account is new."
    say(f"{account.nickname} is an admin. {how} This link works once:\n\n  {link}")
