"""A linear policy as a bot. It needs no numpy, so it plays in any sandbox. Run train.py first."""

import json
import sys
from collections.abc import Sequence
from functools import cache
from operator import mul
from pathlib import Path

from ryzykanci import run
from ryzykanci.learning import FIELDS, PolicyBot

WEIGHTS = Path(__file__).with_name("weights.json")
FEATURES = 16


def features(observation: Sequence[int]) -> list[int]:
    """1, and how many of each character and symbol our own expedition has."""
    row = observation[FIELDS["expeditions"]][: 12 * 15]
    return [1, *(sum(row[trait::15]) for trait in range(15))]


@cache
def weights() -> list[list[float]]:
    """For each action, one for each feature."""
    return list(json.loads(WEIGHTS.read_text()))


class Learner(PolicyBot):
    def act(self, observation: Sequence[int], action_mask: Sequence[int]) -> int:
        seen = features(observation)
        legal = [action for action, allowed in enumerate(action_mask) if allowed]
        return max(legal, key=lambda action: sum(map(mul, weights()[action], seen)))


if __name__ == "__main__":
    if not WEIGHTS.exists():
        sys.exit("There is no weights.json yet. Run train.py first.")
    run(Learner)
