"""`ryzykanci replay`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.rules.replay import BrokenRules, Replay
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.story import narrate
from ryzykanci_referee.cli.terminal import say
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.match.deck import read_deck
from ryzykanci_referee.match.replay_file import read_replay


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A game that --replays wrote.")],
    verify: Annotated[bool, Option("--verify", help="Only check it against the rules.")] = False,
    seat: Annotated[
        str | None, Option(metavar="S", help="Show what this seat saw: a number from 0, or a name.")
    ] = None,
    deck: options.Deck = None,
) -> None:
    """Narrate a recorded game, or check it."""
    game = read_replay(file)
    cards = read_deck(deck) if deck else None
    number = None if seat is None else _seat_number(file, game, seat)
    try:
        game.verify()
        if cards and cards != game.cards:
            raise BrokenRules(f"event 0 is wrong: it deals other cards than those in {deck}")
    except BrokenRules as error:
        raise Failed(f"{file} breaks the rules: {error}.") from None
    if verify:
        own_deck = "" if game.cards == STANDARD_DECK else " It was played with a deck of its own."
        say(f"{file}: all {len(game.events)} events and the result follow the rules.{own_deck}")
    else:
        narrate(game, number)


def _seat_number(file: Path, game: Replay, word: str) -> int:
    numbers = [str(number) for number in range(len(game.players))]
    for words in (numbers, [name.casefold() for name in game.players]):
        if word.casefold() in words:
            return words.index(word.casefold())
    seats = ", ".join(f"{number} ({name})" for number, name in enumerate(game.players[:5]))
    raise BadInput(f"{file} has no seat {word}. Give --seat one of: {seats}.")
