"""`ryzykanci replay`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.replay import BrokenRules, Replay
from ryzykanci_referee.check.rerun import messages_to
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.replay_bot import show_rerun
from ryzykanci_referee.cli.narration import narrate
from ryzykanci_referee.cli.terminal import print_json, say
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.replays.files import as_dict, read_replay


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A game that --replays wrote.")],
    verify: Annotated[bool, Option("--verify", help="Only check it against the rules.")] = False,
    seat: Annotated[
        str | None, Option(metavar="S", help="Show what this seat saw: a number from 0, or a name.")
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
) -> None:
    """Show a recorded game, verify it, write it as a web page, or replay it with a bot."""
    game = read_replay(file)
    game_settings = options.chosen_game_settings(move_ms, reserve_ms, deck)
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
        box = options.chosen_sandbox(sandbox)
        program = None if isinstance(player, str) else options.built(player, box)
        show_rerun(game, program, number, game_settings.clock, as_json)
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
    else:
        narrate(game, number)


def _write_page(out: Path, file: Path, game: Replay, seat: int | None) -> None:
    from ryzykanci_referee.web.standalone_viewer import standalone_viewer  # Slow to import.

    try:
        if out.exists() and (out.samefile(file) or out.suffix.lower() == ".json"):
            raise BadInput(f"{out}: the page would replace it. Give --html a name like game.html.")
        page = standalone_viewer(game, seat)
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(page.encode())
    except OSError as error:
        raise BadInput(f"{out}: {error.strerror}. Give --html a file like game.html.") from None


def _seat_number(file: Path, game: Replay, word: str) -> int:
    numbers = [str(number) for number in range(len(game.players))]
    names = [name.casefold() for name in game.players]
    without_owners = [name.rpartition("/")[2] for name in names]  # As a ladder's replay has them.
    for words in (numbers, names, without_owners):
        if words.count(word.casefold()) == 1:
            return words.index(word.casefold())
    seats = ", ".join(f"{number} ({name})" for number, name in enumerate(game.players[:5]))
    raise BadInput(f"{file} has no seat {word}. Give --seat one of: {seats}.")
