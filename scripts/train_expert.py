"""Train `expert`'s playout policy by self-play, and write its weights into expert_bot.py.

`python scripts/train_expert.py [STEPS]` needs numpy. It is policy iteration: at each position of
many games, every legal move is played out to the round's end with the same luck, and the weights
move towards the moves that did better than the policy's own mix.
"""

import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from ryzykanci.simulator import FEATURES, SIMPLE, Worlds

BOT = Path(__file__).resolve().parent.parent / "example_bots/ryzykanci_bots/expert_bot.py"
STEPS, GAMES = 2000, 256
SEAT_COUNTS = (2, 3, 4, 4, 5)
LEARNING_RATE, DECAY = 0.03, 2e-4
LEAD = 0.01
"""What a point of lead is worth beside the chance to win, as in the bot."""


def named(weights: Any) -> dict[str, float]:
    return dict(zip(FEATURES, weights.tolist(), strict=True))


class Table:
    """Games at one seat count, all in one round."""

    def __init__(self, seat_count: int, random: np.random.Generator) -> None:
        self.seat_count, self.random = seat_count, random
        self.worlds = self._deal()

    def _deal(self) -> Worlds:
        """Games at the start of a round, which is drawn at random."""
        worlds = Worlds.deal(GAMES, self.seat_count, int(self.random.integers(2**62)))
        self.round = int(self.random.integers(1, 4))
        if self.round > 1:
            worlds.play_out("simple", self.round - 1)
        return worlds

    def gradient(self, weights: Any) -> Any:
        """Of the policy's value at these positions. The games then move on by that policy."""
        worlds = self.worlds
        counts = np.asarray(worlds.array("move_count"))
        counts = counts * (np.asarray(worlds.array("round")) == self.round)
        if np.count_nonzero(counts) < GAMES / 8:
            self.worlds = self._deal()
            return self.gradient(weights)
        worlds = worlds.select(np.flatnonzero(counts).tolist())
        counts = counts[counts > 0]
        starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)

        features = np.asarray(worlds.features())
        logits = features @ weights.astype(np.float32)
        chances = np.exp(logits - np.maximum.reduceat(logits, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]

        after = worlds.select(owner.tolist())
        after.apply((np.arange(len(owner)) - starts[owner]).tolist())
        ends = after.copy()
        ends.play_out(named(weights), self.round)
        mover = np.arange(len(owner)), np.asarray(worlds.array("seat"))[owner]
        scores = np.asarray(ends.array("scores"))
        lead = (self.seat_count * scores[mover] - scores.sum(axis=1)) / (self.seat_count - 1)
        values = np.asarray(ends.array("win"))[mover] + LEAD * lead
        gains = values - np.add.reduceat(chances * values, starts)[owner]

        lots = logits + self.random.gumbel(size=len(owner))
        self.worlds = after.select(np.flatnonzero(lots == np.maximum.reduceat(lots, starts)[owner]))
        return (chances * gains).astype(np.float32) @ features / GAMES


def train(steps: int) -> dict[str, float]:
    random = np.random.default_rng(0)
    tables = [Table(seat_count, random) for seat_count in SEAT_COUNTS]
    weights = np.array([0.5 * SIMPLE.get(name, 0) for name in FEATURES])
    momentum, power = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, steps + 1):  # Adam, with a rate that falls to 0.
        gradient = sum(table.gradient(weights) for table in tables)
        momentum += 0.1 * (gradient - momentum)
        power += max(0.002, 1 / step) * (gradient**2 - power)
        rate = LEARNING_RATE * (1 - step / steps)
        weights += rate * (momentum / (np.sqrt(power) + 1e-6) - DECAY / LEARNING_RATE * weights)
        if step % 100 == 0:
            print(f"{step:,} steps", flush=True)
    return {name: weight for name, weight in named(weights.round(2)).items() if weight}


def main() -> None:
    policy = train(int(sys.argv[1]) if len(sys.argv) > 1 else STEPS)
    lines = "".join(f'    "{name}": {weight},\n' for name, weight in policy.items())
    BOT.write_text(re.sub(r"(?ms)^WEIGHTS = \{.*?\}$", f"WEIGHTS = {{\n{lines}}}", BOT.read_text()))
    print(f"Wrote {len(policy)} weights to {BOT}")


if __name__ == "__main__":
    main()
