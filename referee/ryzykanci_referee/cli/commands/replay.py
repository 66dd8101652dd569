"""`ryzykanci replay`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci import Moved
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.replay import BrokenRules, Replay, seats_named
from ryzykanci_referee.check.rerun import messages_to
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.replay_bot import show_rerun
from ryzykanci_referee.cli.html_file import check_page, write_page
from ryzykanci_referee.cli.narration import narrate, narrate_until
from ryzykanci_referee.cli.terminal import print_json, say
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.wire.json_lines import as_lines
from ryzykanci_referee.replays.files import as_dict, read_replay
from ryzykanci_referee.runs.options import chosen_game_settings, chosen_sandbox


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A game that --replays wrote.")],
    verify: Annotated[bool, Option("--verify", help="Only check it against the rules.")] = False,
    seat: Annotated[
        str | None, Option(metavar="S", help="Show what this seat saw: a number from 0, or a name.")
    ] = None,
    until: Annotated[
        int | None,
        Option(min=1, metavar="EVENT", help="Stop before this move, and show the table."),
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="OUT", help="Write the viewer as one page that works offline.")
    ] = None,
    bot: Annotated[
        str | None,
        Option("--bot", metavar="BOT", help="Show where this bot or `attach` moves differently."),
    ] = None,
    move_ms: options.MoveMs = Clock.move_ms,
    reserve_ms: options.ReserveMs = Clock.reserve_ms,
    deck: options.Deck = None,
    sandbox: options.Sandboxed = False,
    as_json: Annotated[
        bool, Option("--json", help="One JSON object. With --seat, the messages sent to it.")
    ] = False,
    lines: Annotated[
        bool, Option("--lines", help="With --seat, print what a lines bot in that seat reads.")
    ] = False,
) -> None:
    """Show a recorded game, verify it, write it as a web page, or replay it with a bot."""
    if until is not None and (verify or html or bot is not None or as_json):
        raise BadInput("--until only shortens the printed game. Use it alone, or with --seat.")
    if lines and (seat is None or verify or html or bot is not None or as_json or until):
        raise BadInput("--lines prints one seat's input. Use it with --seat alone.")
    game = read_replay(file)
    game_settings = chosen_game_settings(move_ms, reserve_ms, deck)
    player = None if bot is None else options.find_player(bot, options.ATTACH)
    if seat is None and player is not None:
        seat = player if isinstance(player, str) else player.name
    number = None if seat is None else _seat_number(file, game, seat)
    try:
        game.verify()
        if deck and game_settings.cards != game.cards:
            raise BrokenRules(f"event 0 is wrong: it deals other cards than those in {deck}")
    except BrokenRules as error:
        if as_json:
            print_json({"verified": False, "error": str(error)})
        raise Failed(f"{file} breaks the rules: {error}.") from None

    if html:
        _write_page(html, file, game, number)
    if player is not None and number is not None:
        box = chosen_sandbox(sandbox)
        program = None if isinstance(player, str) else options.built(player, box)
        show_rerun(game, program, number, game_settings.clock, as_json)
    elif lines and number is not None:
        for message in messages_to(game, number, game_settings.clock):
            print(as_lines(message).decode(), end="")
    elif as_json and number is not None and not verify:
        messages = messages_to(game, number, game_settings.clock)
        print_json({"seat": number, "messages": [as_dict(message) for message in messages]})
    elif as_json:
        summary = {"verified": True, "players": game.players, "events": len(game.events)}
        print_json(summary | {"result": asdict(game.result)})
    elif verify:
        own_deck = "" if game.cards == STANDARD_DECK else " It was played with a deck of its own."
        say(f"{file}: all {len(game.events)} events and the result follow the rules.{own_deck}")
    elif html:
        say(f"Wrote {html}. Open it in a browser.")
    elif until is None:
        narrate(game, number)
    else:
        _check_move(file, game, until)
        narrate_until(game, number, until)


def _check_move(file: Path, game: Replay, event: int) -> None:
    moves = [index for index, each in enumerate(game.events) if isinstance(each, Moved)]
    if event not in moves:
        nearest = min(moves, key=lambda index: abs(index - event))
        raise BadInput(f"{file}: event {event} is not a move. The nearest is --until {nearest}.")


def _write_page(out: Path, file: Path, game: Replay, seat: int | None) -> None:
    from ryzykanci_referee.web.standalone_viewer import standalone_viewer  # Slow to import.

    check_page(out, [file])
    write_page(out, standalone_viewer(game, seat))


def _seat_number(file: Path, game: Replay, word: str) -> int:
    if word in map(str, range(len(game.players))):
        return int(word)
    if len(named := seats_named(game.players, word)) == 1:
        return named[0]
    seats = ", ".join(f"{number} ({name})" for number, name in enumerate(game.players[:5]))
    raise BadInput(f"{file} has no seat {word}. Give --seat one of: {seats}.")
