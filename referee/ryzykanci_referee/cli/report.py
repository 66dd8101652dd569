"""How a run ends: the standings and the forfeits."""

from collections.abc import Sequence
from itertools import takewhile

from rich import box
from rich.table import Table

from ryzykanci import Fault
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.check.diagnosis import Evidence, advice
from ryzykanci_referee.cli.terminal import indented, out, plain, print_json, remark, say
from ryzykanci_referee.rating.standings import Standing
from ryzykanci_referee.runs.run import Run
from ryzykanci_referee.runs.tally import Tally
from ryzykanci_referee.text import counted, milliseconds

_MOST_RIVALS = 8
"""More columns would not fit in a terminal."""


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


def report_forfeits(run: Run) -> None:
    tally = run.tally
    for (name, fault), forfeits in sorted(tally.forfeits.items()):
        example = forfeits.example
        remark(f"\n{name} forfeited {counted(forfeits.count, 'game')}: {fault}.", "bold red")
        remark(f"  In game {forfeits.example_game}:")
        remark(indented(example.detail))
        log_end = example.log_end or tally.logs[name].tail()
        if fault is Fault.NO_START:
            log_end = _with_its_start(log_end, tally.logs[name])
        repeats = fault is Fault.ERROR and log_end.endswith(example.detail[-100:])
        if log_end and not (repeats and len(log_end) <= len(example.detail)):
            remark("  Its log:" if fault is Fault.NO_START else "  The end of its log:")
            remark(indented(log_end))
        if program := run.bots.get(name):
            sandboxed = run.options.sandbox
            uploaded = sandboxed or run.options.scheduler is not None
            if fix := advice(
                Evidence(program, fault, example.detail, log_end, uploaded, sandboxed)
            ):
                remark(indented(fix, "  "), "bold")


def _with_its_start(log_end: str, log: Log) -> str:
    """Most languages print the error above a long trace. The log may hold many starts."""
    first = log.excerpt().split("\n")[:12]
    earlier = list(takewhile(lambda line: line != log_end.partition("\n")[0], first))
    return "\n".join([*earlier, *(["[…]"] if earlier == first else []), log_end])


def print_encounters(tally: Tally) -> None:
    """Each bot's time for a decision, and how often it finished ahead of each other bot."""
    names = [standing.name for standing in tally.standings.table()]
    rivals = names if len(names) <= _MOST_RIVALS else []
    table = new_table("Mean ms", "Worst ms", *(f"#{rank}" for rank in range(1, len(rivals) + 1)))
    for rank, name in enumerate(names, 1):
        times, shares = tally.times[name], (tally.share_ahead(name, rival) for rival in rivals)
        table.add_row(
            str(rank),
            plain(name, "bold"),
            milliseconds(times.mean),
            milliseconds(times.worst),
            *("" if share is None else f"{share:.0%}" for share in shares),
        )
    say()
    print_table(table)
    ahead = "A percentage is how often that bot finished ahead of the column's."
    if not rivals:
        ahead = "For who finished ahead of whom, use --html or --json."
    say(f"\nThe times are for one decision. {ahead}", "dim")


def print_summary(run: Run) -> None:
    games = counted(run.tally.games, "game")
    say(f"\n{games} in {run.seconds:.1f} s. Repeat with --seed {run.seed}", "dim")
    if run.tally.replays:
        say(f"Replays are in {run.tally.replays.folder}", "dim")
    if run.tally.results:
        say(f"Results are in {run.tally.results.path}", "dim")


def report_run(run: Run, as_json: bool, table: bool = True) -> None:
    report_forfeits(run)
    if as_json:
        print_json(run.as_json())
        return
    print_summary(run)
    if table:
        say()
        print_standings(run.tally.standings.table())


def offer_resume(run: Run) -> None:
    if run.can_resume:
        remark("To go on with it, run the same command with --resume.", "yellow")
