"""The share of a default tournament's CPU time that goes to starting bots, and its peak memory.

The cost of a start, with its exit, comes from a small tournament that is run twice: with kept
processes, and without. Usage: python scripts/benchmark_large_field.py [BOTS]
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from benchmark_starts import BOT, write_bots

from ryzykanci_referee.bots.limits import MB
from ryzykanci_referee.match.pool import VARIABLE


class Cost(NamedTuple):
    starts: int
    cpu_seconds: float
    peak_mb: float


def memory(root: int) -> int:
    """A page that several processes share is counted once."""
    total = 0
    for process in (psutil.Process(root), *psutil.Process(root).children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


def measure(bots: int, *options: str, idle_mb: str = "") -> Cost:
    with TemporaryDirectory() as folder:
        tally = Path(folder, "starts")
        source = f"with open({str(tally)!r}, 'a') as file:\n    file.write('.')\n{BOT}"
        command = [str(Path(sys.executable).with_name("ryzykanci")), "tournament", "--seed", "1"]
        command += [*write_bots(Path(folder), bots, source), *options]
        env, before, peak = os.environ | {VARIABLE: idle_mb}, sum(os.times()[2:4]), 0
        with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                peak = max(peak, memory(run.pid))
                time.sleep(10)
        if run.returncode:
            raise SystemExit(run.returncode)
        return Cost(tally.stat().st_size, sum(os.times()[2:4]) - before, peak / MB)


def main(bots: int = 200) -> None:
    kept, fresh = (measure(6, "--games", "360", idle_mb=budget) for budget in ("", "0"))
    start = (fresh.cpu_seconds - kept.cpu_seconds) / (fresh.starts - kept.starts)
    print(f"A start takes {start:.3f} s of CPU time.", flush=True)
    cost = measure(bots)
    share = start * cost.starts / cost.cpu_seconds
    print(f"{cost.starts:,} starts: {share:.0%} of {cost.cpu_seconds:,.0f} s of CPU time.")
    print(f"The peak memory was {cost.peak_mb:,.0f} MB.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
