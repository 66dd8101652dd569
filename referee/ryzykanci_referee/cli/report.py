"""How a run ends: the standings, the forfeits and the logs."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.table import Table

from ryzykanci import Fault
from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.cli.terminal import indented, out, plain, print_json, remark, say
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.rating.standings import Standing
from ryzykanci_referee.replays.files import ReplayFolder
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted, printable


def print_table(table: Table) -> None:
    """Outside a terminal, nothing is cut to fit a width."""
    if not out.is_terminal:
        out.width = 250
    out.print(table, soft_wrap=False)


def new_table(*numbers: str, first: str = "#", second: str = "Bot") -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(first, justify="right")
    table.add_column(second, overflow="fold")
    for heading in numbers:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def print_standings(
    standings: Sequence[Standing], extra: dict[str, list[str]] | None = None
) -> None:
    """`extra` has more columns, by their headings."""
    extra = extra or {}
    table = new_table("Rating", "Skill ± sigma", "Games", "Wins", "Mean score", "Forfeits", *extra)
    close = [
        i > 0 and not s.rating.apart_from(standings[i - 1].rating) for i, s in enumerate(standings)
    ]
    for index, s in enumerate(standings):
        table.add_row(
            f"{'≈' if close[index] else ''}{index + 1}",
            plain(s.name, "bold"),
            f"{s.rating.cautious:.2f}",
            f"{s.rating.mu:.2f} ± {s.rating.sigma:.2f}",
            f"{s.games:,}",
            f"{s.wins:,} {f'({s.wins / max(1, s.games):.0%})':>5}",
            f"{s.mean_score:.1f}",
            plain(f"{s.forfeits:,}", "red" if s.forfeits else ""),
            *(column[index] for column in extra.values()),
        )
    print_table(table)
    legend = " ≈ means too close to the bot above to be sure of the order." if any(close) else ""
    say(f"\nRating is skill − 3 sigma.{legend}", "dim")


def report_forfeits(tally: Tally) -> None:
    for (name, fault), forfeits in sorted(tally.forfeits.items()):
        example = forfeits.example
        remark(f"\n{name} forfeited {counted(forfeits.count, 'game')}: {fault}.", "bold red")
        remark(f"  In game {forfeits.example_game}:")
        remark(indented(example.detail))
        log_end = example.log_end or tally.logs[name].tail()
        repeats = fault is Fault.ERROR and log_end.endswith(example.detail[-100:])
        if log_end and not (repeats and len(log_end) <= len(example.detail)):
            remark("  The end of its log:")
            remark(indented(log_end), "dim")


def new_tally(
    names: Sequence[str], games: int, replays: Path | None, overwrite: bool, logs: Path | None
) -> Tally:
    """It makes the folders now, so that a wrong path is refused before any game is played."""
    if logs:
        try:
            logs.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"{logs}: {error.strerror}. Give a folder for the logs.") from None
    return Tally(names, ReplayFolder(replays, games, overwrite) if replays else None)


def write_logs(tally: Tally, folder: Path | None) -> None:
    if folder:
        stems = unique_names([re.sub(r"[^\w#-]", "_", name.lower()) for name in tally.logs])
        for stem, log in zip(stems, tally.logs.values(), strict=True):
            (folder / f"{stem}.log").write_text(printable(log.text()), "utf-8")


def report_run(tally: Tally, seconds: float, seed: int, as_json: bool, table: bool = True) -> None:
    report_forfeits(tally)
    if as_json:
        rows = [standing.as_json(rank) for rank, standing in enumerate(tally.standings.table(), 1)]
        run = {"games": tally.games, "decisions": tally.decisions, "seconds": seconds}
        print_json(run | {"seed": str(seed), "standings": rows})
        return
    say()
    say(f"{counted(tally.games, 'game')} in {seconds:.1f} s. Repeat with --seed {seed}", "dim")
    if tally.replays:
        say(f"Replays are in {tally.replays.folder}", "dim")
    if table:
        say()
        print_standings(tally.standings.table())
