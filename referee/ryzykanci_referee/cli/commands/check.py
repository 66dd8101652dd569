"""`ryzykanci check`"""

import os
from dataclasses import asdict
from functools import partial
from typing import Annotated

from typer import Argument, Exit, Option

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.check.steps import Check, Step
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import out, plain, print_json, say
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.runs.naming import find_bot
from ryzykanci_referee.runs.options import chosen_game_settings, chosen_sandbox

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def check(
    bot: Annotated[str, Argument(metavar="BOT", help=f"The bot: {options.BOT_HELP}")],
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    memory_mb: Annotated[
        int, Option(min=1, help="The most memory that the bot may use.")
    ] = Limits.memory_mb,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    as_json: options.Json = False,
) -> None:
    """Check step by step that a bot is ready to play."""
    if not os.path.exists(bot):
        find_bot(bot)  # An unknown name is a usage error, not a failed check.
    game_settings = chosen_game_settings(move_ms, reserve_ms, deck)
    build = partial(options.built, sandbox=chosen_sandbox(sandbox, memory_mb))
    steps = []
    for step in Check(lambda: find_bot(bot), build, game_settings, memory_mb).steps():
        steps.append(step)
        if not as_json:
            print_step(step)
    fit = steps[-1].outcome != "failed"
    if as_json:
        print_json({"fit": fit, "steps": [asdict(step) for step in steps]})
    else:
        say(f"\n{bot} is {'fit' if fit else 'not fit'} to play.", "bold")
    raise Exit(0 if fit else 1)


def print_step(step: Step) -> None:
    text = plain(str(step))
    text.stylize(_STYLES[step.outcome], 0, len(step.outcome))
    out.print(text)
