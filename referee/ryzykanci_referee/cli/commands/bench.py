"""`ryzykanci bench`"""

from collections.abc import Sequence
from importlib.metadata import version
from statistics import median
from typing import Annotated, Any

from rich.table import Table
from typer import Argument, Option

from ryzykanci_referee.bench.plan import trials
from ryzykanci_referee.bench.trials import Timing, Trial, start_seconds
from ryzykanci_referee.bots import cache_dirs
from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.packaging.build_record import STATE_FOLDER
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.commands.bench_simulators import bench_simulators
from ryzykanci_referee.cli.report import print_table
from ryzykanci_referee.cli.terminal import busy, plain, print_json, remark, say, warn
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.host import usable_cores


def bench(
    bots: Annotated[
        list[str] | None, Argument(metavar="[BOT]...", help="Also time four of each of these.")
    ] = None,
    games: Annotated[int, Option(min=1, help="Of a tournament. The rest is sized from it.")] = 9600,
    repeats: Annotated[int, Option(min=1, help="Turns through all the trials.")] = 3,
    kits: Annotated[
        bool, Option("--kits", help="Build the six kits. Once built, they are always timed.")
    ] = False,
    dask: Annotated[
        bool, Option("--dask", help="Also start Dask on loopback, open to this machine's users.")
    ] = False,
    scaling: Annotated[
        bool, Option("--scaling", help="Also time a tournament of a tenth of the games.")
    ] = False,
    as_json: options.Json = False,
    simulators: Annotated[
        bool, Option("--simulators", help="Time only the simulators, in each language installed.")
    ] = False,
) -> None:
    """Measure this machine's speed, against two baselines. It takes about ten minutes."""
    if simulators:
        if bots or dask or scaling:
            raise BadInput("--simulators plays no games, so it takes no BOT, --dask or --scaling.")
        bench_simulators(repeats, as_json)
        return
    programs = [options.built(program, None) for program in options.find_programs(bots or [])]
    programs = options.named_apart([*programs, *_kits(kits)])
    timings: dict[str, list[Timing]] = {}
    with trials(games, programs, dask, scaling, remark) as plan:
        for repeat in range(1, repeats + 1):
            for trial in plan:
                with busy(f"{repeat} of {repeats}: {trial.name}"):
                    timings.setdefault(trial.name, []).append(trial.run())
    rows = [_row(trial, timings) for trial in plan]
    starts = {p.name: median(start_seconds(p) for _ in range(repeats)) for p in programs}
    if as_json:
        print_json({"cores": usable_cores(), "trials": rows, "start_seconds": starts})
        return
    _print(rows)
    say(
        f"\nMedians of {repeats}, on {usable_cores()} cores. Only the baselines omit starts.", "dim"
    )
    for name, seconds in starts.items():
        say(f"{name} starts in {seconds:.2f} s")


def _kits(build_them: bool) -> list[Program]:
    programs = []
    for language in Language:
        folder = cache_dirs.root() / "kits" / version("ryzykanci") / language
        timed = folder / STATE_FOLDER / "timed"
        if not (build_them or timed.exists()):
            continue
        if not folder.exists():
            create_kit(folder, language)
        try:
            programs.append(options.built(read_manifest(folder), None))
        except Failed as failure:
            timed.unlink(missing_ok=True)
            warn(f"The {language} kit is left out. {str(failure).splitlines()[-1]}")
        else:
            timed.parent.mkdir(exist_ok=True)
            timed.touch()
    return programs


def _row(trial: Trial, timings: dict[str, list[Timing]]) -> dict[str, Any]:
    """A ratio is the median of those within each turn."""

    def speeds(name: str) -> list[float]:
        return [timing.decisions / timing.seconds for timing in timings[name]]

    own = timings[trial.name]
    return {
        "name": trial.name,
        "decisions_a_second": median(speeds(trial.name)),
        "lowest": min(speeds(trial.name)),
        "highest": max(speeds(trial.name)),
        "games": own[0].games,
        "seconds": median(timing.seconds for timing in own),
        "peak_mb": max(timing.peak_mb for timing in own) or None,
        "ratios": {
            other: median(a / b for a, b in zip(speeds(trial.name), speeds(other), strict=True))
            for other in trial.against
        },
    }


def _print(rows: Sequence[dict[str, Any]]) -> None:
    table = Table(box=None, pad_edge=False)
    table.add_column("Trial", no_wrap=True)
    for heading in ("Decisions/s", "Spread", "MB"):
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("Ratio")
    for row in rows:
        table.add_row(
            plain(row["name"]),
            f"{row['decisions_a_second']:,.0f}",
            f"{(row['highest'] - row['lowest']) / row['decisions_a_second']:.0%}",
            f"{row['peak_mb']:.0f}" if row["peak_mb"] else "",
            "\n".join(f"{ratio:5.2f} × {other}" for other, ratio in row["ratios"].items()),
        )
    print_table(table)
