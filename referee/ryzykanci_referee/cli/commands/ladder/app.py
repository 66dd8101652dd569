"""`ryzykanci ladder`"""

from collections.abc import Callable

import typer

from ryzykanci_referee.cli.commands.ladder import (
    accounts,
    class_list,
    ending,
    maintenance,
    owners,
    package_requests,
    running,
)
from ryzykanci_referee.cli.help import Command, Group

app = typer.Typer(
    cls=Group, no_args_is_help=True, help="Run and manage a ladder of submitted bots."
)

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Running the ladder": [
        running.init,
        running.run,
        running.standings,
        running.bench,
        running.unbench,
        running.disqualify,
        running.reinstate,
        running.yardstick,
    ],
    "Requests for packages": [
        package_requests.requests,
        package_requests.approve,
        package_requests.decline,
    ],
    "Owners": [
        owners.owners,
        owners.versions,
        owners.log,
        owners.use,
        owners.withdraw,
        owners.practice,
    ],
    "The site's accounts": [accounts.admin, class_list.class_list],
    "Ending a contest": [
        ending.freeze,
        ending.unfreeze,
        ending.extend,
        ending.finals,
        ending.runs,
        ending.publish,
        ending.unpublish,
    ],
    "Checks, exports and backups": [
        maintenance.verify,
        maintenance.game,
        maintenance.export,
        maintenance.backup,
        maintenance.restore,
        maintenance.move,
    ],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(cls=Command, rich_help_panel=panel)(command)
