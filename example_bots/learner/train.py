"""Train policy.py's weights by self-play, with REINFORCE: `python train.py [GAMES]`.

A move's reward is the points that its player banks in that round, which is far less noisy than
winning. A linear guess at that reward is taken off it, to lower the noise further.
"""

import json
import sys
from typing import Any, NamedTuple

import numpy as np
from policy import FEATURES, WEIGHTS, features

from ryzykanci.environment import env
from ryzykanci.learning import ACTIONS, FIELDS

GAMES, LEARNING_RATE, GUESS_RATE = 1000, 0.01, 0.002


class Step(NamedTuple):
    seen: Any
    legal: Any
    chances: Any
    chosen: int
    """An index into `legal`."""


class Trainer:
    def __init__(self, seed: int) -> None:
        self.weights = np.zeros((len(ACTIONS), FEATURES))
        self.guess = np.zeros(FEATURES)
        self.random = np.random.default_rng(seed)
        self.game = env(4)
        self.game.reset(seed=seed)

    def play(self) -> float:
        """Learn from one game, and return its mean score."""
        game = self.game
        game.reset()
        steps: dict[str, list[Step]] = {agent: [] for agent in game.agents}
        rounds, scores = dict.fromkeys(game.agents, 0), dict.fromkeys(game.agents, 0)
        for agent in game.agent_iter():
            observed, _, over, _, info = game.last()
            round = observed["observation"][FIELDS["round"]].argmax()
            if over or round != rounds[agent]:
                self.learn(steps[agent], info["score"] - scores[agent])
                steps[agent], rounds[agent], scores[agent] = [], round, info["score"]
            if over:
                game.step(None)
            else:
                steps[agent].append(step := self.choose(observed))
                game.step(step.legal[step.chosen])
        return sum(scores.values()) / len(scores)

    def choose(self, observed: dict[str, Any]) -> Step:
        seen = np.array(features(observed["observation"].tolist()))
        legal = np.flatnonzero(observed["action_mask"])
        logits = self.weights[legal] @ seen
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        return Step(seen, legal, chances, self.random.choice(len(legal), p=chances))

    def learn(self, steps: list[Step], points: int) -> None:
        for seen, legal, chances, chosen in steps:
            surprise = points - self.guess @ seen
            self.guess += GUESS_RATE * surprise * seen
            push = -chances
            push[chosen] += 1
            self.weights[legal] += LEARNING_RATE * surprise * np.outer(push, seen)


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else GAMES
    trainer = Trainer(seed=0)
    for played in range(0, games, 100):
        means = [trainer.play() for _ in range(min(100, games - played))]
        print(f"{played + len(means):,} games: mean score {np.mean(means):.1f}", flush=True)
    WEIGHTS.write_text(json.dumps(trainer.weights.round(3).tolist()))
    print(f"Wrote {WEIGHTS}")
