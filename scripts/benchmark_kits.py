"""Each kit's first build, start-up, and decisions a second at a table of four of it.

Give folders that `ryzykanci new` made, or nothing for all six.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ryzykanci_referee.bots.build import build
from ryzykanci_referee.bots.kits import Language, create_kit
from ryzykanci_referee.bots.log import Log
from ryzykanci_referee.bots.program import Program, read_manifest
from ryzykanci_referee.match.clock import Clock
from ryzykanci_referee.match.connection import Connection

GAMES = 1000


def start_seconds(program: Program) -> float:
    started = time.perf_counter()
    connection = Connection(program, 0, Clock(), Log())
    try:
        connection.await_hello(30)
        return time.perf_counter() - started
    finally:
        connection.close()


def measure(folder: Path) -> None:
    program, started = read_manifest(folder), time.perf_counter()
    built = f"{time.perf_counter() - started:.0f} s" if build(program) else "none"
    start = statistics.median(start_seconds(program) for _ in range(5))
    play = ["-m", "ryzykanci_referee", "play", *[str(folder)] * 4, "--json", "--games", str(GAMES)]
    run = json.loads(
        subprocess.run([sys.executable, *play], capture_output=True, check=True).stdout
    )
    speed = run["decisions"] / run["seconds"]
    print(f"{folder.name:11} build {built:>6}, start {start:.2f} s, {speed:7,.0f} decisions/s")


def main() -> None:
    for name in sys.argv[1:]:
        measure(Path(name))
    for language in [] if sys.argv[1:] else Language:
        with tempfile.TemporaryDirectory() as parent:
            create_kit(Path(parent, language), language)
            measure(Path(parent, language))


if __name__ == "__main__":
    main()
