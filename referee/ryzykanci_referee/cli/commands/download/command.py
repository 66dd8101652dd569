"""`ryzykanci download`"""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.api_client import token_for
from ryzykanci_referee.cli.commands.download import choosing
from ryzykanci_referee.cli.commands.download.choosing import Kind
from ryzykanci_referee.cli.commands.download.folder import DownloadFolder
from ryzykanci_referee.cli.commands.download.remote import RemoteSource
from ryzykanci_referee.cli.commands.download.source import Bot, Game, Only, Source
from ryzykanci_referee.cli.terminal import game_progress, print_json, quoted, remark, say
from ryzykanci_referee.errors import BadInput, Failed, HostFault
from ryzykanci_referee.text import counted, one_line

_INTERRUPTED = 130


def download(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="Where the replays go. Those in it are kept.")
    ],
    server: Annotated[
        str | None, Option(metavar="URL", help="A contest site. Run `ryzykanci login` first.")
    ] = None,
    ladder: options.LadderFolder = options.LADDER,
    bot_name: Annotated[
        str | None,
        Option("--bot", metavar="NAME", help="As NAME or OWNER/NAME.", show_default="yours"),
    ] = None,
    owner: Annotated[str | None, Option(metavar="NAME", help="The bot's owner.")] = None,
    version: Annotated[
        list[int] | None,
        Option(metavar="N", help="Only this version. Repeat it for more.", show_default="all"),
    ] = None,
    lost: Annotated[bool, Option("--lost", help="Only the games that it did not win.")] = False,
    forfeited: Annotated[
        bool, Option("--forfeited", help="Only the games that it forfeited.")
    ] = False,
    kind: Annotated[
        list[Kind] | None, Option(help="Which games. Repeat it for more.", show_default="ladder")
    ] = None,
    limit: Annotated[
        int, Option(metavar="N", min=1, max=10**6, help="Only the newest N of those games.")
    ] = 1000,
    as_json: options.Json = False,
) -> None:
    """Save a bot's games from a contest as replay files. Run it again to add the new ones."""
    source = _source(server, ladder, needs_token=bot_name is None and owner is None)
    own_id, bots = source.own_id(), source.bots()
    bot = choosing.choose_bot(bots, bot_name, owner, own_id)
    versions = choosing.choose_versions(bot, version or ())
    only: Only | None = "forfeited" if forfeited else "lost" if lost else None
    files = DownloadFolder(folder)
    newest = choosing.newest_games(source, versions, only, kind or [Kind.LADDER])
    games, has_older = list(islice(newest, limit)), next(newest, None) is not None
    new = [game for game in games if not files.path(game).exists()]
    name = _name_in_replays(bot, bot_name, bots)
    _fetch(source, new, bot, name, files)

    if as_json:
        paths = [str(files.path(game)) for game in games]
        counts = {"games": len(games), "new": len(new), "more": has_older}
        print_json({"bot": bot.label, "player": name, **counts, "files": paths})
    elif not games:
        say(f"{one_line(bot.label)} has no such games yet.")
    else:
        kept = f" It had {len(games) - len(new):,} already." if len(new) < len(games) else ""
        say(f"Saved {counted(len(new), 'new game')} of {one_line(bot.label)} in {folder}.{kept}")
        if has_older:
            say(f"It has more than these {limit:,}. To get older ones, raise --limit.")
        say(f"\n  ryzykanci review {quoted(folder)} --bot {quoted(one_line(name))}")


def _source(server: str | None, ladder: Path, needs_token: bool) -> Source:
    if server is not None:
        remote = RemoteSource(server)
        if needs_token:
            token_for(remote.server)
        return remote
    # Imported here, so that downloading from a server does not load the database libraries.
    from ryzykanci_referee.cli.commands.download.local import LocalSource

    if ladder == options.LADDER and not ladder.exists():
        raise BadInput("Give either --server URL or --ladder DIR.")
    return LocalSource(ladder)


def _name_in_replays(bot: Bot, typed: str | None, bots: Sequence[Bot]) -> str:
    """Without its owner, unless that was typed, or a yardstick has the same name."""
    taken = {other.label.casefold() for other in bots if other is not bot}
    return bot.label if "/" in (typed or "") or bot.name.casefold() in taken else bot.name


def _fetch(
    source: Source, games: Sequence[Game], bot: Bot, name: str, files: DownloadFolder
) -> None:
    saved = 0
    try:
        with game_progress(len(games)) as show_progress:
            for game in games:
                replay = source.replay(game, bot)
                seats = zip(game.seats, replay.players, strict=True)
                names = [name if seat.bot_id == bot.id else player for seat, player in seats]
                replay.players[:] = unique_names(names)
                files.save(game, replay)
                show_progress(saved := saved + 1)
    except KeyboardInterrupt:
        remark(f"Stopped. {_so_far(saved, len(games))}")
        raise Exit(_INTERRUPTED) from None
    except (Failed, HostFault) as error:
        raise Failed(f"{error}\n{_so_far(saved, len(games))}") from None


def _so_far(saved: int, total: int) -> str:
    return f"Saved {saved:,} of {counted(total, 'new game')}. Run the command again for the rest."
