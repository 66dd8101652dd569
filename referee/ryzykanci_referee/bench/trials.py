"""The trials. Whole games are played by the real command, in a separate process."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import psutil

from ryzykanci import State
from ryzykanci_referee.bots.process.log import Log
from ryzykanci_referee.bots.program import Program, bundled_source
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.connection import Connection

SEATS = 4
_COMMAND = (sys.executable, "-m", "ryzykanci_referee")
_LINES_BOT = """
import json, random, sys

for line in sys.stdin:
    if decision := json.loads(line).get("decision"):
        if "start" in decision:
            chance = random.Random(decision["start"]["randomSeed"])
        print(chance.randrange(len(decision["legalMoves"])), flush=True)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    decisions: int
    games: int = 0
    peak_mb: float = 0
    """Of the referee and its workers together, without the bots."""


@dataclass(frozen=True)
class Trial:
    name: str
    run: Callable[[], Timing]
    against: Sequence[str] = ()
    """The trials to compare with: this trial's speed is divided by theirs."""


def summarise(trial: Trial, timings: dict[str, list[Timing]]) -> dict[str, Any]:
    """A ratio is computed within each repeat, and the median is reported."""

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


def rules_alone(games: int) -> Timing:
    choose, decisions, started = Random(0).choice, 0, time.perf_counter()
    for deal in range(games):
        state = State(SEATS, deal)
        while moves := state.legal_moves:
            decisions += len(moves) > 1
            state.apply(choose(moves))
        state.result()
    return Timing(time.perf_counter() - started, decisions, games)


def whole_games(command: str, bot: str, games: int, *flags: str) -> Timing:
    """One bot in all four seats. The command reports the time, which includes starting the bots."""
    flags = ("--games", str(games), "--reserve-ms", "60000", *flags)
    summary, peak_mb = _run_command(command, *[bot] * SEATS, *flags)
    if forfeits := sum(standing["forfeits"] for standing in summary["standings"]):
        raise Failed(f"{bot} forfeited {forfeits:,} games. Run `ryzykanci check` on it.")
    return Timing(summary["seconds"], summary["decisions"], summary["games"], peak_mb)


def _run_command(*words: str) -> tuple[dict[str, Any], float]:
    """Returns the command's JSON output and its peak memory in MB."""
    pipe, peak = subprocess.PIPE, 0
    with subprocess.Popen([*_COMMAND, *words, "--json"], stdout=pipe, stderr=pipe) as process:
        while True:
            try:
                output, errors = process.communicate(timeout=0.5)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _memory(process.pid))
    if process.returncode:
        raise Failed(f"`ryzykanci {words[0]}` failed.\n{errors.decode(errors='replace')}")
    return json.loads(output), peak / 2**20


def _memory(pid: int) -> int:
    held = 0
    with suppress(psutil.Error):
        referee = psutil.Process(pid)
        for process in (referee, *referee.children()):
            if any(word.startswith("ryzykanci_referee") for word in process.cmdline()):
                held += process.memory_info().rss
    return held


def one_game_bot(folder: Path) -> str:
    """`random`, with max_games 1."""
    source = bundled_source("random").read_text("utf-8")
    path = folder / "one_game.py"
    path.write_text(source.replace("(Bot):\n", "(Bot):\n    max_games = 1\n\n"), "utf-8")
    return str(path)


def one_game_lines_bot(folder: Path) -> str:
    """The same, with protocol = "lines"."""
    folder.mkdir()
    (folder / "bot.toml").write_text('protocol = "lines"\nrun = "python bot.py"\n')
    (folder / "bot.py").write_text(_LINES_BOT)
    return str(folder)


def start_seconds(program: Program) -> float:
    """The time from starting the bot until its Hello message."""
    started = time.perf_counter()
    with closing(Connection(program, 0, Clock(), Log())) as connection:
        connection.await_hello(Clock.start_seconds)
        return time.perf_counter() - started
