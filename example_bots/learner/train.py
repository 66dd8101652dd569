"""Train policy.py's network by self-play in `vector_env`, with PPO: `python train.py [GAMES]`.

A move's reward is the points that its player banks in that round, which is far less noisy than
winning. A linear guess at that reward is taken off it, to lower the noise further.
"""

import json
import os
import sys
from dataclasses import dataclass
from typing import Any

# On a busy machine, numpy's threads spend most of their time waiting for each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
from policy import INPUTS, SUMS, TABLE, WEIGHTS

from ryzykanci.environment import vector_env
from ryzykanci.learning import ACTIONS, FIELDS

GAMES, AT_ONCE, STEPS, SEATS = 200_000, 512, 160, 4
HIDDEN, LEARNING_RATE, CLIP = 64, 0.003, 0.2

SUMMED = sorted({index for group in SUMS for index in group})
SUMMING = np.array([[index in group for group in SUMS] for index in SUMMED], np.float32)
PICKED = np.array(INPUTS)


@dataclass
class Step:
    """One decision in each game. `inputs` has a row for each legal action of each in turn."""

    inputs: Any
    game: Any
    starts: Any
    """Each game's first row."""
    chosen: Any = None
    """A row for each game."""
    chance: Any = None
    seat: Any = None
    score: Any = None
    scores_at_end: Any = None
    """By game and seat, if this step ended a round, and otherwise NaN."""
    reward: Any = None


def step_of(observed: dict[str, Any]) -> Step:
    numbers = observed["observation"]
    sums = numbers[:, SUMMED].astype(np.float32) @ SUMMING
    constants = np.tile(np.array([0, 1], np.int8), (len(numbers), 1))
    extended = np.hstack([numbers, constants, sums.astype(np.int8)])
    game, action = np.divmod(np.flatnonzero(observed["action_mask"].view(bool)), len(ACTIONS))
    inputs = extended.take(PICKED[action] + extended.shape[1] * game[:, None])
    return Step(inputs, game, np.searchsorted(game, np.arange(len(numbers))))


class Network:
    def __init__(self, random: np.random.Generator) -> None:
        hidden = random.normal(0, 0.1, (PICKED.shape[1], HIDDEN))
        output = random.normal(0, 0.1, HIDDEN)
        self.weights = {"hidden": hidden.astype(np.float32), "output": output.astype(np.float32)}
        self.momentum = {name: np.zeros_like(w) for name, w in self.weights.items()}
        self.power = {name: np.zeros_like(w) for name, w in self.weights.items()}
        self.updates = 0

    def forward(self, step: Step) -> tuple[Any, Any, Any]:
        """The inputs, the hidden units and the chance of each legal action."""
        inputs = step.inputs.astype(np.float32)
        units = np.maximum(inputs @ self.weights["hidden"], 0)
        logits = units @ self.weights["output"]
        odds = np.exp(logits - np.maximum.reduceat(logits, step.starts)[step.game])
        return inputs, units, odds / np.add.reduceat(odds, step.starts)[step.game]

    def learn(self, step: Step, advantage: Any, left: float) -> None:
        inputs, units, chances = self.forward(step)
        ratio = chances[step.chosen] / step.chance
        push = advantage * ratio * (np.sign(advantage) * (ratio - 1) < CLIP)
        by_logit = -chances * push[step.game]
        by_logit[step.chosen] += push
        by_unit = np.outer(by_logit, self.weights["output"]) * (units > 0)
        self.updates, rate = self.updates + 1, LEARNING_RATE * left
        for name, gradient in ("hidden", inputs.T @ by_unit), ("output", by_logit @ units):  # Adam
            self.momentum[name] += 0.1 * (gradient - self.momentum[name])
            self.power[name] += max(0.002, 1 / self.updates) * (gradient**2 - self.power[name])
            self.weights[name] += rate * self.momentum[name] / (np.sqrt(self.power[name]) + 1e-3)


class Trainer:
    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.network = Network(self.random)
        self.games = vector_env(AT_ONCE, SEATS)
        self.observed, self.info = self.games.reset(seed=seed)
        self.final_scores: list[float] = []

    def play(self) -> Step:
        step, before = step_of(self.observed), self.observed
        chances = self.network.forward(step)[2]
        lots = np.log(chances + 1e-30) + self.random.gumbel(size=len(chances))
        winners = np.flatnonzero(lots == np.maximum.reduceat(lots, step.starts)[step.game])
        step.chosen = winners[np.searchsorted(winners, step.starts)]
        step.chance, step.seat, step.score = (
            chances[step.chosen],
            self.info["seat"],
            self.info["score"],
        )

        actions = np.flatnonzero(before["action_mask"].view(bool))[step.chosen] % len(ACTIONS)
        self.observed, _, over, _, self.info = self.games.step(actions)
        scores = self.info["scores"]
        if over.any():
            scores = np.where(over[:, None], self.info["final_info"]["scores"], scores)
            self.final_scores += scores[over].mean(axis=1).tolist()
        old, new = (each["observation"][:, FIELDS["round"]] for each in (before, self.observed))
        step.scores_at_end = np.where((old != new).any(axis=1, keepdims=True), scores, np.nan)
        return step

    def learn(self, steps: list[Step], left: float) -> None:
        """`left` is the share of the training that is still to come."""
        # The reward stays NaN, and teaches nothing, where the round is not over yet.
        at_end = np.full((AT_ONCE, SEATS), np.nan)
        for step in reversed(steps):
            at_end = np.where(np.isnan(step.scores_at_end), at_end, step.scores_at_end)
            step.reward = at_end[np.arange(AT_ONCE), step.seat] - step.score
        tables = np.array([step.inputs[step.starts, : len(TABLE)] for step in steps], float)
        rewards = np.array([step.reward for step in steps])
        seen, got = tables[~np.isnan(rewards)], rewards[~np.isnan(rewards)]
        guess = np.linalg.solve(seen.T @ seen + np.eye(len(TABLE)), seen.T @ got)
        advantages = np.nan_to_num(rewards - tables @ guess).astype(np.float32)
        for index in self.random.permutation(len(steps)):
            self.network.learn(steps[index], advantages[index], left)


def main() -> None:
    games, trainer = int(sys.argv[1]) if len(sys.argv) > 1 else GAMES, Trainer(seed=0)
    scores = trainer.final_scores
    while (played := len(scores)) < games:
        trainer.learn([trainer.play() for _ in range(STEPS)], 1 - played / games)
        if len(scores) // 10_000 > played // 10_000:
            print(f"{len(scores):,} games: mean score {np.mean(scores[played:]):.1f}", flush=True)
    weights = trainer.network.weights
    WEIGHTS.write_text(
        json.dumps({n: w.astype(float).round(4).tolist() for n, w in weights.items()})
    )
    print(f"Wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
