"""Finding replay files, and reviewing one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from ryzykanci.rules.replay import BrokenRules, seats_named
from ryzykanci.simulator import SimulatorError
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.replays.files import read_replay
from ryzykanci_referee.review.game import find_mistakes
from ryzykanci_referee.review.summary import ReviewedFile
from ryzykanci_referee.review.wording import worded
from ryzykanci_referee.text import listed, one_line, suggestion

_MOST_NAMES = 30


def replay_files(paths: Sequence[Path]) -> list[Path]:
    """The files that are given, and the *.json in the folders that are given, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        try:
            path.stat()
            found = _json_files(path) if path.is_dir() else [path]
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}. Give a replay, or a folder.") from None
        if not found:
            raise BadInput(f"{path}: it holds no .json file. Give a folder that --replays wrote.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _json_files(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.suffix.lower() == ".json" and p.is_file())


def check_bots(files: Sequence[Path], bots: Sequence[str]) -> None:
    """Refuse a name that is in no game. It reads only as many files as it must."""
    missing, seen = list(bots), set[str]()
    for file in files:
        if not missing:
            return
        try:
            players = read_replay(file).players
        except BadInput:
            continue  # The review names it.
        missing = [bot for bot in missing if not seats_named(players, bot)]
        seen.update(map(one_line, players))
    if missing and seen:
        names = sorted(seen)
        if len(names) > _MOST_NAMES:
            names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES:,} more"]
        raise BadInput(
            f"No game has a player called {missing[0]}.{suggestion(missing[0], sorted(seen))} "
            f"The players are {listed(names)}."
        )


def review_file(
    path: Path, bots: Sequence[str], playouts: int, should_stop: Callable[[], bool]
) -> ReviewedFile | None:
    """Without charts. No `bots` means every seat. None if none of the `bots` plays."""
    replay = read_replay(path)
    seats = {seat for bot in bots for seat in seats_named(replay.players, bot)}
    if bots and not seats:
        return None
    try:
        review = find_mistakes(replay, seats or None, should_stop, playouts)
    except BrokenRules as error:
        raise Failed(f"{path} breaks the rules: {error}.") from None
    except SimulatorError as error:
        raise Failed(f"{path}: {error}.") from None
    names = tuple(map(one_line, replay.players))
    return ReviewedFile(path, names, review, tuple(worded(review, replay)))
