"""`ryzykanci serve`"""

import sys
from functools import partial
from typing import Annotated

from typer import Option

from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.ladder.playing import executor_for, log_line, open_to_play
from ryzykanci_referee.cli.terminal import lossy, say, stop_signals, warn
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.ladder import settings
from ryzykanci_referee.ladder.ladder import is_ladder, remember_address
from ryzykanci_referee.ladder.maintenance.create import create_ladder
from ryzykanci_referee.ladder.people.accounts import first_admin_link
from ryzykanci_referee.runs.options import MAX_JOBS


def serve(
    folder: options.LadderFolder = options.LADDER,
    port: Annotated[
        int, Option(min=0, max=65535, help="The site's port. 0 picks a free one.")
    ] = 8000,
    host: Annotated[str, Option(help="Use 0.0.0.0 to accept other machines.")] = "127.0.0.1",
    jobs: Annotated[
        int | None,
        Option(
            min=1,
            max=MAX_JOBS,
            help="Matches to play at once.",
            show_default="every usable core but one",
        ),
    ] = None,
    scheduler: options.Scheduler = None,
    sandboxed: options.LadderSandbox = True,
) -> None:
    """Run a contest: the site, its API and the ladder's games. A new folder gets a new ladder."""
    from ryzykanci_referee.ladder.play.service import LadderService
    from ryzykanci_referee.web import server  # Slow to load, and --help does without.
    from ryzykanci_referee.web.site import Site

    sys.stdout = lossy(sys.stdout)  # Here it is a log too.
    with server.listen(host, port) as listener:
        local = server.is_loopback(listener)
        if not is_ladder(folder):
            create_ladder(folder)
            say(f"A new ladder is in {folder}. Its settings are in {folder / settings.FILE}.")
        ladder = open_to_play(folder, sandboxed)
        if not local and not ladder.settings.url.startswith("https:"):
            warn("Without a TLS proxy in front, passwords cross the network as plain text.")
        jobs = options.chosen_jobs(jobs or max(1, usable_cores() - 1))
        new_executor = partial(executor_for, ladder, jobs, scheduler)
        service = LadderService(ladder, new_executor, jobs, log_line)
        with ladder.running(), stop_signals() as stop:
            with ladder.writing() as session:
                link = first_admin_link(session)
                remember_address(session, server.address_of(listener))
            address = ladder.settings.url or server.address_of(listener)
            if link:
                say(f"To become its admin, sign up with this link:\n\n  {address}{link}\n")
            say(f"The site is at {address}. Ctrl-C stops it.", "bold")
            with service:
                server.run(Site(ladder, service, local), listener, stop)
