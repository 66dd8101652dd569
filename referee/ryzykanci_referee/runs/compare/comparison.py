"""The run of `compare`."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ryzykanci_referee.errors import BadInput, HostFault
from ryzykanci_referee.executors.executor import Executor
from ryzykanci_referee.rating.sequential import Standard
from ryzykanci_referee.replays.files import ReplayFolder
from ryzykanci_referee.runs.compare.design import MARGINS, By, Design
from ryzykanci_referee.runs.compare.duel import BadDeal, Duel
from ryzykanci_referee.runs.naming import find_bots
from ryzykanci_referee.runs.options import RunOptions, check_seats
from ryzykanci_referee.runs.parallel import ParallelRun
from ryzykanci_referee.runs.reporter import Reporter
from ryzykanci_referee.runs.run import ShouldStop
from ryzykanci_referee.runs.tally import Tally

MOST_GAMES = 500_000
_MOST_POINTS = 100


def chosen_standard(by: By, margin: float | None, alpha: float, beta: float) -> Standard:
    margin = MARGINS[by] if margin is None else margin
    if by is By.SCORE and not 1e-9 <= margin < _MOST_POINTS:
        raise BadInput(
            f"With --by score, --margin must be above 0 and below {_MOST_POINTS} points."
        )
    shares = {"margin": (margin, 1)} if by is By.WINS else {}
    for flag, (value, limit) in (shares | {"alpha": (alpha, 0.5), "beta": (beta, 0.5)}).items():
        if not 1e-9 <= value < limit:
            raise BadInput(f"--{flag} must be above 0 and below {limit}. For 3%, give 0.03.")
    return Standard(margin, alpha, beta)


class Comparison(ParallelRun):
    command = "compare"

    def __init__(
        self,
        bots: Sequence[str],
        seats: int,
        games: int,
        by: By,
        standard: Standard,
        options: RunOptions,
        reporter: Reporter,
    ) -> None:
        """`bots` are NEW, OLD and the field. A resumed run may have other `games`."""
        check_seats(seats)
        design = Design.of(seats, len(bots) - 2)
        if games < design.games:
            raise BadInput(
                f"One deal takes {design.games} games here. Raise --games to at least that."
            )
        programs = find_bots(bots)
        flags: dict[str, object] = {"--seats": seats, "--by": by}
        flags |= {f"--{name}": value for name, value in vars(standard).items()}
        tally = Tally([program.name for program in programs], design.games)
        super().__init__(programs, flags, tally, games, options, reporter)
        self.duel = Duel(
            self.programs, design, by, standard, self.seed, self.game_settings, tally, self.journal
        )

    @cached_property
    def worst(self) -> list[tuple[BadDeal, list[Path]]]:
        """With the paths of their replays. Without --replays, they go to a temporary folder."""
        deals, folder = self.duel.worst, self.tally.replays
        if self.failure or not deals:
            return []
        try:
            if folder is None:
                path = Path(tempfile.mkdtemp(prefix="ryzykanci-compare-"))
                folder = ReplayFolder(path, self.tally.games)
            for game in (game for deal in deals for game in deal.games):
                assert game.replay is not None
                folder.save(game.number, game.replay)
        except (OSError, HostFault):
            self._reporter.remark(
                "The worst deals could not be saved in a temporary folder. Try --replays."
            )
            return []
        return [(deal, [folder.path(game.number) for game in deal.games]) for deal in deals]

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.tally.games,
            "games_played": self.games_played,
            "seconds": self.seconds,
            "seed": str(self.seed),
            **self.duel.as_json(),
            "worst_deals": [
                {"deal": deal.number, "replays": list(map(str, paths))}
                for deal, paths in self.worst
            ],
        }

    def _description(self) -> str:
        new, old, *field = (program.name for program in self.programs)
        seats = len(self.duel.design.seatings[0])
        return f"{new} and {old} against {', '.join(field) or 'each other'}: {seats} seats"

    def _play(
        self, executor: Executor, should_stop: ShouldStop, on_progress: Callable[[], None]
    ) -> None:
        most_deals = self.most_games // self.duel.design.games
        self.duel.play(executor, most_deals, should_stop, on_progress)
