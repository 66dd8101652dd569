"""Printing which of an owner's versions play."""

from pathlib import Path

from ryzykanci_referee.cli.terminal import quoted, say
from ryzykanci_referee.ladder.people.lineup import State
from ryzykanci_referee.ladder.views.lineup import BotStatus, Lineup


def print_lineup(lineup: Lineup, owner: str, folder: Path) -> None:
    if lineup.closed:
        say(lineup.closed)
    for bot in lineup.bots:
        say(bot.summary, "red" if bot.state in (State.BENCHED, State.DISQUALIFIED) else "")
        if bot.state is State.BENCHED:
            say("For what it printed and forfeited, see `ladder log`.")
        if bot.go_back_to:
            say(how_to_go_back(bot, owner, folder))
    for submission in lineup.submissions:
        say(submission.summary)


def how_to_go_back(bot: BotStatus, owner: str, folder: Path) -> str:
    assert bot.go_back_to is not None
    flags = f"--owner {quoted(owner)} --bot {quoted(bot.name)} --ladder {quoted(folder)}"
    return f"To go back: ryzykanci ladder use {bot.go_back_to.version} {flags}"
