"""Speed against a bare gRPC stream, and memory against the number of games, in one run."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import suppress

import psutil
from bare_stream import decisions_a_second

REPEATS = 3
GAMES = 12_000


def run(command: str, games: int, *flags: str) -> tuple[float, float]:
    """Decisions a second by the wall clock, and the peak MB of the largest referee process."""
    bots = ["random"] * 4
    call = [sys.executable, "-m", "ryzykanci_referee", command, *bots, "--json", *flags]
    started = time.perf_counter()
    process = subprocess.Popen(
        [*call, "--games", str(games)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    referee, peak = psutil.Process(process.pid), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(p.memory_info().rss for p in (referee, *referee.children())))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    seconds = time.perf_counter() - started
    return json.loads(process.communicate()[0])["decisions"] / seconds, peak / 1e6


def main() -> None:
    speeds: dict[str, list[float]] = {"bare stream": [], "play": [], "tournament": []}
    for _ in range(REPEATS):
        speeds["bare stream"].append(decisions_a_second(10_000))
        speeds["play"].append(run("play", GAMES // 4)[0])
        speeds["tournament"].append(run("tournament", GAMES, "--jobs", "1")[0])
    bare = statistics.median(speeds["bare stream"])
    for name, values in speeds.items():
        median, spread = statistics.median(values), f"{min(values):,.0f} to {max(values):,.0f}"
        print(f"{name:12} {median:8,.0f} decisions/s ({spread}), ratio {median / bare:.1f}")
    for games in (24_000, 48_000):
        print(f"tournament of {games:,} games: {run('tournament', games)[1]:.0f} MB at most")


if __name__ == "__main__":
    main()
