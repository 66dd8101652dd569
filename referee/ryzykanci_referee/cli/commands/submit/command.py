"""`ryzykanci submit`"""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ryzykanci_bots import BUNDLED
from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.bots.packaging.upload import Upload, pack, with_values_as_defaults
from ryzykanci_referee.bots.program import bundled_source
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.submit.progress import show_until_done
from ryzykanci_referee.cli.terminal import print_json, remark, say
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.runs.naming import split_values, with_values
from ryzykanci_referee.runs.revision import find_revised


def submit(
    bot: Annotated[str, Argument(metavar="BOT", help="A folder, a .py file, a .zip or a .tar.gz.")],
    server: Annotated[
        str | None, Option(metavar="URL", help="A contest site. Run `ryzykanci login` first.")
    ] = None,
    owner: Annotated[
        str | None, Option(metavar="NAME", help="The bot's owner, for a ladder on this machine.")
    ] = None,
    replaces: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Your bot that this is the next version of.",
            show_default="the one with the upload's name",
        ),
    ] = None,
    folder: options.LadderFolder = options.LADDER,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Build and check the bot, but do not enter it.")
    ] = False,
    sandboxed: options.LadderSandbox = True,
    as_json: options.Json = False,
) -> None:
    """Build and check a bot, and enter it in a contest."""
    packing, show = partial(_pack, bot), remark if as_json else say
    # Imported here, so that submitting to a server does not load the database libraries.
    if server is not None and owner is None:
        from ryzykanci_referee.cli.commands.submit.remote import submit_remote

        updates = submit_remote(packing, server, replaces, dry_run, show)
    elif owner is not None and server is None:
        from ryzykanci_referee.cli.commands.submit.local import submit_local

        updates = submit_local(packing, folder, owner, replaces, dry_run, sandboxed, show)
    else:
        raise BadInput("Give either --server URL, or --ladder DIR and --owner NAME.")
    latest = show_until_done(updates, show)
    if as_json:
        keys = ("version", "status", "name", "digest", "log")
        waiting = {"waiting_for": latest.get("waiting_for", [])}  # An older server has no such key.
        print_json({"submission": latest["id"]} | {key: latest[key] for key in keys} | waiting)
    raise Exit(0 if latest["status"] == "accepted" else 1)


def _pack(word: str, limits: Limits) -> Upload:
    bot, values = split_values(word)
    path = Path(bot).expanduser()
    if os.path.exists(path) or not (bot.lower() in BUNDLED or "@" in bot):
        upload = pack(path, limits)
        program = upload.program
    else:
        program = find_revised(bot)
        upload = pack(program.file or program.folder or bundled_source(program.name), limits)
        if program.folder is None:
            upload = replace(upload, program=replace(upload.program, name=program.name))
    if not values:
        return upload
    return with_values_as_defaults(upload, with_values(program, values).values)
