"""`ryzykanci ladder`"""

from collections.abc import Callable

import typer

from ryzykanci_referee.cli.ladder import accounts, contest, keeping, owners, running

app = typer.Typer(no_args_is_help=True, help="Keep a ladder of submitted bots.")

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Running it": [
        running.init,
        running.run,
        running.standings,
        running.bench,
        running.unbench,
        running.yardstick,
    ],
    "Owners": [
        owners.owners,
        owners.versions,
        owners.log,
        owners.use,
        owners.withdraw,
        owners.practice,
    ],
    "The site's accounts": [accounts.admin, accounts.class_list],
    "Ending a contest": [contest.freeze, contest.unfreeze, contest.extend, contest.finals],
    "Keeping it": [
        keeping.verify,
        keeping.game,
        keeping.export,
        keeping.backup,
        keeping.restore,
        keeping.move,
    ],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
