"""Which bot and which of its games the flags ask for."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum

from ryzykanci_referee.cli.commands.download.source import Bot, Game, Only, Source, Version
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.text import folded, one_line, some_of, suggestion


class Kind(StrEnum):
    LADDER = "ladder"
    FINALS = "finals"
    PRACTICE = "practice"


def choose_bot(bots: Sequence[Bot], name: str | None, owner: str | None, own_id: int | None) -> Bot:
    """Of several bots with one name, the signed-in owner's is meant."""
    if owner is not None:
        owners = [bot.owner for bot in bots if bot.owner]
        if not (bots := [bot for bot in bots if bot.owner and _same(bot.owner, owner)]):
            raise BadInput(f"No owner called {owner} has a bot here.{suggestion(owner, owners)}")
    own = [bot for bot in bots if own_id is not None and bot.owner_id == own_id]
    if name is not None:
        found = (
            [bot for bot in own if _same(bot.name, name)]
            or [bot for bot in bots if _same(bot.label, name)]
            or [bot for bot in bots if _same(bot.name, name)]
        )
        if not found:
            known = [word for bot in bots for word in (bot.label, bot.name) if folded(word)]
            raise BadInput(f"No bot called {name} is on the ladder.{suggestion(name, known)}")
    elif not (found := list(bots) if owner or own_id is None else own):
        raise BadInput("You have no bot on this ladder. Submit one, or name another with --bot.")
    if len(found) > 1:
        raise BadInput(f"Choose a bot with --bot: {some_of([one_line(b.label) for b in found])}.")
    return found[0]


def _same(name: str, typed: str) -> bool:
    return name.casefold().split() == typed.casefold().split()


def choose_versions(bot: Bot, numbers: Collection[int]) -> list[Version]:
    """With no `numbers`, all of them."""
    if unknown := set(numbers) - {version.number for version in bot.versions}:
        raise BadInput(
            f"{bot.label} has no version {min(unknown)}. Its latest is {len(bot.versions)}."
        )
    return [version for version in bot.versions if not numbers or version.number in numbers]


def newest_games(
    source: Source, versions: Sequence[Version], only: Only | None, kinds: Collection[Kind]
) -> Iterator[Game]:
    last = None
    for game in heapq.merge(*(source.games(v, only) for v in versions), key=lambda game: -game.id):
        kind = Kind.FINALS if game.kind == "yardsticks" else game.kind
        if kind in kinds and game.id != last:  # In practice, two versions can share a table.
            yield game
        last = game.id
