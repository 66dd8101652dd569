"""`ryzykanci check`"""

import os
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated

from typer import Argument, Context, Exit, Option

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.check.result import Step
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.check.upload.terms import Terms
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.terminal import out, plain, print_json, remark, say
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.leg import GameSettings
from ryzykanci_referee.runs.naming import find_bot
from ryzykanci_referee.runs.options import chosen_game_settings, chosen_sandbox

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


def check(
    context: Context,
    bot: Annotated[str, Argument(metavar="BOT", help=f"The bot: {options.BOT_HELP}")],
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    memory_mb: Annotated[
        int, Option(min=1, help="The most memory that the bot may use.")
    ] = Limits.memory_mb,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    server: Annotated[
        str | None,
        Option(metavar="URL", help="Use this contest site's clock, deck, limits and packages."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check step by step that a bot is ready to play."""
    if not os.path.exists(bot):
        find_bot(bot)  # An unknown name is a usage error, not a failed check.
    game_settings, terms = chosen_game_settings(move_ms, reserve_ms, deck), Terms()
    if server is not None:
        game_settings, terms = _from_server(server, game_settings, partial(_is_given, context))
    if server is None or _is_given(context, "memory_mb"):
        terms = replace(terms, limits=replace(terms.limits, memory_mb=memory_mb))
    box = chosen_sandbox(sandbox)
    build = partial(options.built, sandbox=replace(box, limits=terms.limits) if box else None)
    find, steps = partial(find_bot, bot), []
    for step in Check(find, build, game_settings, terms.limits.memory_mb, terms=terms).steps():
        steps.append(step)
        if not as_json:
            print_step(step)
    fit = steps[-1].outcome != "failed"
    if as_json:
        print_json({"fit": fit, "steps": [asdict(step) for step in steps]})
    else:
        say(f"\n{bot} is {'fit' if fit else 'not fit'} to play.", "bold")
    raise Exit(0 if fit else 1)


def _from_server(
    address: str, ours: GameSettings, is_given: Callable[[str], bool]
) -> tuple[GameSettings, Terms]:
    """A flag that was given overrides the server's setting."""
    # Imported here, so that a check at home does not load the HTTP client.
    from ryzykanci_referee.cli.api_client import Server
    from ryzykanci_referee.cli.remote_terms import fetch_terms

    server = Server(address)
    theirs, terms = fetch_terms(server)
    remark(f"Using the clock, deck, limits and packages of {server.address}")
    clock = Clock(
        (ours if is_given("move_ms") else theirs).clock.move_ms,
        (ours if is_given("reserve_ms") else theirs).clock.reserve_ms,
    )
    return GameSettings(clock, (ours if is_given("deck") else theirs).cards), terms


def _is_given(context: Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def print_step(step: Step) -> None:
    text = plain(str(step))
    text.stylize(_STYLES[step.outcome], 0, len(step.outcome))
    out.print(text)
