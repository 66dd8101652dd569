"""What all runs have in common: a seed, a tally, and the files that they write."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import BadInput, HostFault, UserFacingError
from ryzykanci_referee.replays.files import ReplayFolder
from ryzykanci_referee.runs.options import RunOptions, chosen_game_settings, chosen_seed
from ryzykanci_referee.runs.results_file import ResultsFile, check_replaceable, journal_beside
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import printable

ShouldStop = Callable[[], bool]
OnProgress = Callable[[int], None]
"""Takes the number of games finished."""

_STEM_BYTES = 200


class Run:
    """Making one checks the options and builds the bots. No file is replaced until it is played."""

    def __init__(self, options: RunOptions, tally: Tally, most_games: int) -> None:
        self.options, self.tally, self.most_games = options, tally, most_games
        self.game_settings = chosen_game_settings(options.move_ms, options.reserve_ms, options.deck)
        self.seed = chosen_seed(options.seed)
        self.bots: dict[str, Program] = {}
        """By their names in the tally, as they were before any build."""
        self.seconds = 0.0
        self.failure: UserFacingError | None = None
        """What ended it early. The tally still holds the games that were finished."""

    @property
    def can_resume(self) -> bool:
        return False

    def as_json(self) -> dict[str, Any]:
        tally = self.tally
        standings = tally.standings.table()
        names = [standing.name for standing in standings]
        return {
            "games": tally.games,
            "decisions": tally.decisions,
            "seconds": self.seconds,
            "seed": str(self.seed),
            "standings": [standing.as_json(rank) for rank, standing in enumerate(standings, 1)],
            "times": {name: tally.times[name].as_json() for name in names},
            "ahead": {
                name: {o: share for o in names if (share := tally.share_ahead(name, o)) is not None}
                for name in names
            },
        }

    def _check_results(self, resumed: bool = False) -> None:
        if self.options.results:
            allowed = self.options.overwrite or resumed
            check_replaceable(
                self.options.results, allowed, self.can_resume and not self.options.resume
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A wrong path is refused on entry, before any game is played."""
        options, tally = self.options, self.tally
        if options.logs:
            try:
                options.logs.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadInput(
                    f"{options.logs}: {error.strerror}. Give a folder for the logs."
                ) from None
        if options.replays:
            tally.replays = ReplayFolder(
                options.replays, self.most_games, options.overwrite, resume=options.resume
            )
        if options.results and not options.resume:
            with suppress(OSError):
                journal_beside(options.results).unlink()
        tally.results = ResultsFile(options.results) if options.results else None
        tally.rows = [] if options.keep_rows else None
        try:
            yield
        finally:
            self._write_logs()
            try:
                if tally.results:
                    tally.results.close()
            except HostFault as fault:
                self.failure = self.failure or fault

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - started

    def _write_logs(self) -> None:
        if folder := self.options.logs:
            logs = self.tally.logs
            for stem, log in zip(_file_stems(list(logs)), logs.values(), strict=True):
                with (folder / f"{stem}.log").open("ab" if self.options.resume else "wb") as file:
                    file.write(printable(log.text()).encode())


def _file_stems(names: Sequence[str]) -> list[str]:
    stems = (re.sub(r"[^\w#-]", "_", name.lower()).encode()[:_STEM_BYTES] for name in names)
    return unique_names([stem.decode(errors="ignore") for stem in stems])
