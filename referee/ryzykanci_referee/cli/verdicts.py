"""A comparison at the terminal, for `compare` and for the end of `tune`."""

from collections.abc import Callable
from dataclasses import dataclass

from ryzykanci_referee.cli import report
from ryzykanci_referee.cli.terminal import err, plain, remark, say, warn
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.duel import Duel
from ryzykanci_referee.runs.compare.wording import MEASURES, difference_words
from ryzykanci_referee.text import counted


@dataclass
class Progress:
    """Call it with the games finished. In a log, it writes one line as they double."""

    duel: Duel
    show: Callable[[str], None]
    _told = 0
    _line = "no deal is complete yet"

    def __call__(self, played: int) -> None:
        duel, deals = self.duel, self.duel.test.deals
        if deals > (self._told if err.is_terminal else 2 * self._told):
            games, self._told = counted(deals * duel.design.games, "game"), deals
            self._line = f"after {games}: {difference_words(duel.test, duel.by)}"
            if not err.is_terminal:
                remark(f"{MEASURES[duel.by].capitalize()} {self._line}")
        self.show(f"{played:,} played; {self._line}")


def print_totals(duel: Duel, roles: tuple[str, str]) -> None:
    table = report.new_table("Seats held", "Wins", "Win rate", "Mean score", "Forfeits", first="")
    for role, rival in zip(roles, duel.rivals, strict=True):
        table.add_row(
            role,
            plain(rival.name, "bold"),
            f"{rival.games:,}",
            f"{rival.wins:,}",
            f"{rival.wins / max(1, rival.games):.1%}",
            f"{rival.mean_score:.1f}",
            plain(f"{rival.forfeits:,}", "red" if rival.forfeits else ""),
        )
    say()
    report.print_table(table)


def print_difference(duel: Duel) -> None:
    say(f"\nDifference in win rate: {difference_words(duel.wins_test, By.WINS)}")
    if duel.by is By.SCORE:
        say(f"Difference in score lead: {difference_words(duel.test, By.SCORE)}")


def warn_if_wins_disagree(duel: Duel) -> None:
    if duel.wins_disagree:
        low, high = duel.wins_test.interval()
        doubt = " That may be chance." if low < 0 < high else ""
        more = duel.rivals[duel.wins_test.mean < 0].name
        warn(
            f"the scores and the wins disagree: {more} won more often.{doubt} "
            "To test the wins, use --by wins."
        )
