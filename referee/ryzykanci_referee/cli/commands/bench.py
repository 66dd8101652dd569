"""`ryzykanci bench`"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from statistics import median
from typing import Annotated, Any

from typer import Argument, Option

from ryzykanci_referee.bench.kits import built_before, built_kit
from ryzykanci_referee.bench.plan import trials
from ryzykanci_referee.bench.simulators import measure, timers
from ryzykanci_referee.bench.trials import Timing, start_seconds, summarise
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.bots.program import Program
from ryzykanci_referee.cli import options
from ryzykanci_referee.cli.report import new_table, print_table
from ryzykanci_referee.cli.terminal import busy, plain, print_json, remark, say, warn
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.host import usable_cores
from ryzykanci_referee.runs.naming import find_bots, named_apart

_SAMPLES_PER_REPEAT = 5


def bench(
    bots: Annotated[
        list[str] | None, Argument(metavar="BOT", help="Also time these, each in four seats.")
    ] = None,
    games: Annotated[int, Option(min=1, help="Games per tournament. Scales all trials.")] = 9600,
    repeats: Annotated[int, Option(min=1, help="How many times to run each trial.")] = 3,
    kits: Annotated[
        bool, Option("--kits", help="Build and time the six kits. Later runs time them too.")
    ] = False,
    dask: Annotated[
        bool, Option("--dask", help="Also time Dask. Any user of this machine can connect to it.")
    ] = False,
    scaling: Annotated[
        bool, Option("--scaling", help="Also time a tournament with 10% of the games.")
    ] = False,
    as_json: options.Json = False,
    simulators: Annotated[
        bool, Option("--simulators", help="Time only the simulators, in each installed language.")
    ] = False,
) -> None:
    """Measure the referee's speed, against two baselines. It takes about ten minutes."""
    if simulators:
        if bots or dask or scaling:
            raise BadInput("--simulators plays no games, so it takes no BOT, --dask or --scaling.")
        _bench_simulators(_SAMPLES_PER_REPEAT * repeats, as_json)
        return
    programs = [options.built(program, None) for program in find_bots(bots or [])]
    programs = named_apart([*programs, *_kits(Language if kits else built_before())])
    timings: dict[str, list[Timing]] = {}
    with trials(games, programs, dask, scaling, remark) as plan:
        for repeat in range(1, repeats + 1):
            for trial in plan:
                with busy(f"{repeat} of {repeats}: {trial.name}"):
                    timings.setdefault(trial.name, []).append(trial.run())
    rows = [summarise(trial, timings) for trial in plan]
    starts = {p.name: median(start_seconds(p) for _ in range(repeats)) for p in programs}
    if as_json:
        print_json({"cores": usable_cores(), "trials": rows, "start_seconds": starts})
        return
    _print_trials(rows)
    say(f"\nMedians of {repeats} runs, on {usable_cores()} cores.", "dim")
    say("The times include starting the bots, except in the two baselines.", "dim")
    for name, seconds in starts.items():
        say(f"{name} starts in {seconds:.2f} s")


def _kits(languages: Iterable[Language], timer: bool = False) -> Iterator[Program]:
    for language in languages:
        try:
            yield built_kit(language, timer, partial(options.built, sandbox=None))
        except Failed as failure:
            warn(f"The {language} kit is left out. {str(failure).splitlines()[-1]}")


def _print_trials(rows: Sequence[dict[str, Any]]) -> None:
    table = new_table("Decisions/s", "Spread", "MB", first="", second="Trial")
    table.add_column("Ratio")
    for row in rows:
        table.add_row(
            "",
            plain(row["name"]),
            f"{row['decisions_a_second']:,.0f}",
            f"{(row['highest'] - row['lowest']) / row['decisions_a_second']:.0%}",
            f"{row['peak_mb']:.0f}" if row["peak_mb"] else "",
            "\n".join(f"{ratio:5.2f} × {other}" for other, ratio in row["ratios"].items()),
        )
    print_table(table)


def _bench_simulators(samples: int, as_json: bool) -> None:
    kits = list(_kits((each for each in Language if each is not Language.PYTHON), timer=True))
    with timers(kits, remark) as entries, busy("Timing the simulators"):
        rows = measure(entries, samples)
    if as_json:
        print_json({"simulators": [asdict(row) for row in rows]})
        return
    table = new_table("Per second", "Ratio", "Range", first="", second="Simulator")
    for row in rows:
        cells = [row.name, f"{row.a_second:,.0f} {row.unit}"]
        if row.name != row.against:
            cells += [f"{row.ratio:.0f} ×", f"{row.lowest_ratio:.0f}–{row.highest_ratio:.0f}"]
        table.add_row("", *cells)
    print_table(table)
    say(
        f"\nMedians of {samples} samples. A playout is round 1 at four seats, with random moves.\n"
        "Playouts are compared with Python's State, and steps with env.",
        "dim",
    )
