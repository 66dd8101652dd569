"""Games per second in work that needs many bot processes, against another `ryzykanci` command.

Usage: python scripts/benchmark_starts.py OTHER_COMMAND [RUNS]. The two commands take turns.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

BOT = """\
from ryzykanci import Bot, run


class Mover(Bot):
    def choose(self, view, moves):
        return self.random.choice(moves)


run(Mover)
"""


def write_bots(folder: Path, count: int, source: str = BOT) -> list[str]:
    names = [f"bot{number}.py" for number in range(count)]
    for name in names:
        (folder / name).write_text(source)
    return names


def games_a_second(folder: Path, *command: str) -> float:
    start = time.monotonic()
    printed = subprocess.check_output([*command, "--jobs", "1", "--json"], cwd=folder)
    return int(json.loads(printed)["games"]) / (time.monotonic() - start)


def tournament(command: str, folder: Path) -> float:
    return games_a_second(folder, command, "tournament", *write_bots(folder, 12), "--seed", "1")


def ladder(command: str, folder: Path) -> float:
    subprocess.check_output([command, "ladder", "init"], cwd=folder)
    for bot in write_bots(folder, 3):
        subprocess.check_output([command, "submit", bot, "--owner", Path(bot).stem], cwd=folder)
    return games_a_second(folder, command, "ladder", "run", "--games", "1500")


def demo(command: str, folder: Path) -> float:
    return games_a_second(folder, command, "tournament", "--seed", "1")


def measure(work: Callable[[str, Path], float], command: str) -> float:
    with TemporaryDirectory() as folder:
        return work(command, Path(folder))


def main(other: str, runs: str = "3") -> None:
    commands = str(Path(sys.executable).with_name("ryzykanci")), str(Path(other).absolute())
    for work in (tournament, ladder, demo):
        pairs = [[measure(work, command) for command in commands] for _ in range(int(runs))]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        ratios = ", ".join(f"{a / b:.2f}" for a, b in pairs)
        print(f"{work.__name__}: {ours:.1f} against {theirs:.1f}. Ratios: {ratios}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
