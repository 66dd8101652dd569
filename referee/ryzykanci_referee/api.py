"""The commands `play`, `tournament` and `compare` as functions. They print nothing."""

import operator
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal, TypedDict, Unpack

from ryzykanci_referee.errors import BadInput, UserFacingError
from ryzykanci_referee.rating.sequential import Standard
from ryzykanci_referee.runs.compare.comparison import MOST_GAMES, Comparison, chosen_standard
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.naming import find_bot
from ryzykanci_referee.runs.options import MAX_JOBS, MAX_MS, USUAL_SEATS, RunOptions, check_seats
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.results_file import Row
from ryzykanci_referee.runs.run import Run
from ryzykanci_referee.runs.table import Table
from ryzykanci_referee.runs.tournament import Tournament
from ryzykanci_referee.text import counted, suggestion

PathLike = str | os.PathLike[str]

_QUIET = Reporter(remark=lambda text: None, warn=warnings.warn, busy=nullcontext)
_PATHS = ("deck", "replays", "results", "logs")
_RANGES = {
    "seed": (None, None),
    "move_ms": (1, MAX_MS),
    "reserve_ms": (0, MAX_MS),
    "jobs": (1, MAX_JOBS),
}


class PlayFlags(TypedDict, total=False):
    """The commands' flags of the same names."""

    seed: int | str | None
    move_ms: int
    reserve_ms: int
    deck: PathLike | None
    sandbox: bool
    replays: PathLike | None
    results: PathLike | None
    overwrite: bool
    logs: PathLike | None


class Flags(PlayFlags, total=False):
    jobs: int | None
    scheduler: str | None
    resume: bool


class Result(SimpleNamespace):
    """It has the keys of the command's `--json` as attributes."""

    rows: list[Row]
    """A dict for each seat of each game, as `--results` writes them."""

    def __repr__(self) -> str:
        shown = [f"{name}={value!r}" for name, value in vars(self).items() if name != "rows"]
        return f"Result({', '.join(shown)}, rows=<{counted(len(self.rows), 'row')}>)"


def play(bots: Iterable[PathLike], *, games: int = 1, **flags: Unpack[PlayFlags]) -> Result:
    """Play games at one table of 2 to 5 bots, in that seat order."""
    with _usual_errors():
        words = _words("bots", bots)
        check_seats(len(words), "Give that many bots, or use tournament() for more.")
        options = _options(dict(flags), PlayFlags.__optional_keys__)
        run = Table(list(map(find_bot, words)), _whole("games", games, 1), options, _QUIET)
        run.play()
        return _result(run)


def tournament(
    bots: Iterable[PathLike] = (),
    *,
    seats: int | None = None,
    games: int | None = None,
    **flags: Unpack[Flags],
) -> Result:
    """Play the same deals in every seat, and rate the bots."""
    with _usual_errors():
        run = Tournament(
            _words("bots", bots),
            None if seats is None else _whole("seats", seats),
            None if games is None else _whole("games", games, 1),
            _options(dict(flags), Flags.__optional_keys__),
            _QUIET,
        )
        run.play()
        return _result(run)


def compare(
    new: PathLike,
    old: PathLike,
    *,
    against: Iterable[PathLike] = (),
    seats: int = USUAL_SEATS,
    games: int = MOST_GAMES,
    by: Literal["wins", "score"] = "wins",
    margin: float | None = None,
    alpha: float = Standard.alpha,
    beta: float = Standard.beta,
    **flags: Unpack[Flags],
) -> Result:
    """Play the same deals with two bots, until it is clear which is better."""
    if by not in tuple(By):
        raise ValueError(f"by must be 'wins' or 'score', not {by!r}.")
    with _usual_errors():
        run = Comparison(
            [os.fspath(new), os.fspath(old), *_words("against", against)],
            _whole("seats", seats),
            _whole("games", games, 1),
            By(by),
            chosen_standard(By(by), margin, alpha, beta),
            _options(dict(flags), Flags.__optional_keys__),
            _QUIET,
        )
        run.play()
        return _result(run)


@contextmanager
def _usual_errors() -> Iterator[None]:
    """The referee's own kinds of error are private."""
    try:
        yield
    except UserFacingError as error:
        raise (ValueError if isinstance(error, BadInput) else RuntimeError)(str(error)) from None


def _words(name: str, bots: Iterable[PathLike]) -> list[str]:
    if isinstance(bots, str | os.PathLike):
        raise TypeError(f"{name} must be a list of bots, such as [{os.fspath(bots)!r}].")
    return [os.fspath(bot) for bot in bots]


def _whole(name: str, value: Any, least: int | None = None, most: int | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}.") from None
    if least is not None and number < least:
        raise ValueError(f"{name} must be at least {least}, not {number}.")
    if most is not None and number > most:
        raise ValueError(f"{name} must be at most {most:,}, not {number:,}.")
    return number


def _options(flags: dict[str, Any], known: frozenset[str]) -> RunOptions:
    given: dict[str, Any] = {}
    for name, value in flags.items():
        if name not in known:
            raise TypeError(f"There is no argument {name}.{suggestion(name, known)}")
        if name == "seed" and isinstance(value, str) and value.isdecimal():
            value = int(value)  # As a result has it.
        if value is not None:
            given[name] = _whole(name, value, *_RANGES[name]) if name in _RANGES else value
    given |= {name: Path(given[name]) for name in _PATHS if name in given}
    return RunOptions(keep_rows=True, **given)


def _result(run: Run) -> Result:
    if run.failure:
        raise run.failure
    for (name, fault), forfeits in sorted(run.tally.forfeits.items()):
        example = forfeits.example
        warnings.warn(
            f"{name} forfeited {counted(forfeits.count, 'game')}: {fault}. "
            f"In game {forfeits.example_game}: {example.detail}\n{example.log_end}".rstrip(),
            stacklevel=3,
        )
    rows = sorted(run.tally.rows or [], key=operator.itemgetter("game"))
    return Result(**run.as_json(), rows=rows)
