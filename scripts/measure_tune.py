"""How much of a bot's lost strength `tune` wins back.

`python scripts/measure_tune.py [SEEDS]` tunes a quick bot that faces the kindest threat. The
further its three parameters are from a planted optimum, the more often it faces a random one
instead. The script then plays the defaults, the optimum and each answer on the same fresh deals,
and compares their leads in score.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from ryzykanci_referee import play
from ryzykanci_referee.runs.naming import values_text

GAMES, GAMES_TO_MEASURE, GOAL = 20_000, 1500, 0.8
OPTIMUM = {"GREED": 1.4, "DEPTH": 3, "BIAS": -20.0}
MANIFEST = """\
run = "python bot.py"

[parameters]
GREED = { default = 0.5, min = 0.0, max = 2.0 }
DEPTH = { default = 8, min = 0, max = 10 }
BIAS = { default = 15.0, min = -50.0, max = 50.0 }
"""
BOT = """\
import os

from ryzykanci import Bot, FaceThreat, run

GREED, BIAS = float(os.environ["GREED"]), float(os.environ["BIAS"])
DEPTH = int(os.environ["DEPTH"])
DISTANCE = ((GREED - 1.4) / 2) ** 2 + ((DEPTH - 3) / 10) ** 2 + ((BIAS + 20) / 100) ** 2


class Planted(Bot):
    def choose(self, view, moves):
        chance, move = self.random.random(), self.random.choice(moves)
        if chance < DISTANCE or not isinstance(move, FaceThreat):
            return move
        return min(moves, key=lambda m: len(m.threat.outcomes(view.expedition, m.position)[0]))


run(Planted)
"""


def planted_bot(folder: Path) -> Path:
    folder.mkdir()
    (folder / "bot.toml").write_text(MANIFEST)
    (folder / "bot.py").write_text(BOT)
    return folder


def lead(bot: Path, values: Mapping[str, object]) -> float:
    table = [f"{bot}:{values_text(values)}" if values else bot, *["random"] * 3]
    rows = play(table, games=GAMES_TO_MEASURE, seed=0, move_ms=1000).rows
    return fmean(row["score"] * (4 if row["seat"] == 0 else -4 / 3) for row in rows)


def shares_won_back(seeds: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        bot = planted_bot(Path(folder, "planted"))
        default, optimum, shares = lead(bot, {}), lead(bot, OPTIMUM), []
        print(f"Lead: {default:.2f} with the defaults, {optimum:.2f} at the optimum", flush=True)
        for seed in range(seeds):
            flags = "--games", GAMES, "--seed", seed, "--move-ms", 1000, "--json"
            words = sys.executable, "-m", "ryzykanci_referee", "tune", bot, "--against", "random"
            command = list(map(str, (*words, *flags)))
            tuned = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
            shares.append((lead(bot, tuned["best"]) - default) / (optimum - default))
            found = f"{values_text(tuned['best'])} after {tuned['games']:,} games"
            print(f"Seed {seed}: {found} wins back {shares[-1]:.0%}", flush=True)
        return shares


def main() -> None:
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    shares = shares_won_back(seeds)
    print(f"{sum(share >= GOAL for share in shares)} of {seeds} won back at least {GOAL:.0%}")


if __name__ == "__main__":
    main()
