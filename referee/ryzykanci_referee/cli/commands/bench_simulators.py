"""`ryzykanci bench --simulators`"""

import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from shutil import copytree

from rich.table import Table

from ryzykanci_referee.bench.simulators import PLAYOUT_TIMERS, simulators, speeds
from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.kits import Language, copy_over, create_kit
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.report import print_table
from ryzykanci_referee.cli.terminal import busy, print_json, remark, say, warn
from ryzykanci_referee.errors import Failed

_TURNS_A_REPEAT = 5


def bench_simulators(repeats: int, as_json: bool) -> None:
    turns = _TURNS_A_REPEAT * repeats
    with simulators(_timed_kits(), remark) as entries, busy("Timing the simulators"):
        rows = speeds(entries, turns)
    if as_json:
        print_json({"simulators": [asdict(row) for row in rows]})
        return
    table = Table(box=None, pad_edge=False)
    table.add_column("Simulator", no_wrap=True)
    for heading in ("A second", "Ratio", "Range"):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        ratios = f"{row.ratio:.0f} ×", f"{row.lowest_ratio:.0f}–{row.highest_ratio:.0f}"
        is_baseline = row.name == row.against
        table.add_row(row.name, f"{row.a_second:,.0f} {row.unit}", *(() if is_baseline else ratios))
    print_table(table)
    say(
        f"\nMedians of {turns} turns. A playout is round 1 at four seats, with random moves.\n"
        "Playouts are compared with Python's State, and steps with env.",
        "dim",
    )


def _timed_kits() -> list[Program]:
    """They stay in the cache, and are built again only when their files change."""
    programs = []
    for language in (language for language in Language if language is not Language.PYTHON):
        folder = cache_dirs.root() / "simulators" / version("ryzykanci") / language
        with tempfile.TemporaryDirectory() as fresh:
            create_kit(Path(fresh), language)
            copy_over(PLAYOUT_TIMERS / language, Path(fresh))
            copytree(fresh, folder, dirs_exist_ok=True)
        try:
            programs.append(options.built(read_manifest(folder), None))
        except Failed as failure:
            warn(f"The {language} kit is left out. {str(failure).splitlines()[-1]}")
    return programs
