"""Decisions for each CPU second from `load_replay`, and from `ryzykanci replay --seat --json`.

Usage: python scripts/benchmark_load_replay.py [GAMES]. Each way pays for starting Python.
"""

import json
import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

COMMAND = str(Path(sys.executable).with_name("ryzykanci"))
READER = """\
import sys
from ryzykanci import load_replay
from ryzykanci.learning import encode_decision

print(len([{work} for path in sys.argv[1:] for d in load_replay(path).decisions({seat})]))
"""


def by_command(files: list[Path]) -> int:
    decisions = 0
    for file in files:
        printed = subprocess.check_output([COMMAND, "replay", file, "--seat", "0", "--json"])
        decisions += sum(len(message["decisions"]) for message in json.loads(printed)["messages"])
    return decisions


def by_sdk(files: list[Path], seat: int | None, work: str = "d.view, d.choice") -> int:
    code = READER.format(work=f"({work})", seat=seat)
    return int(subprocess.check_output([sys.executable, "-c", code, *files]))


def cpu_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main(games: str = "200") -> None:
    ways: dict[str, Callable[[list[Path]], int]] = {
        "replay --seat 0 --json": by_command,
        "load_replay, seat 0": partial(by_sdk, seat=0),
        "load_replay, every seat": partial(by_sdk, seat=None),
        "load_replay, every seat, encoded": partial(by_sdk, seat=None, work="encode_decision(d)"),
    }
    with TemporaryDirectory() as folder:
        play = ["play", *["greedy"] * 4, "--games", games, "--seed", "1", "--replays", folder]
        subprocess.run([COMMAND, *play], check=True, capture_output=True)
        files, rates = sorted(Path(folder).glob("*.json")), []
        for name, way in ways.items():
            start = cpu_seconds()
            decisions = way(files)
            rates.append(decisions / (cpu_seconds() - start))
            ratio = rates[-1] / rates[0]
            print(f"{name}: {decisions:,} decisions, {rates[-1]:,.0f} a second, {ratio:.0f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
