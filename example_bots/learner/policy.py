"""A small neural network as a bot. It needs no numpy, so it plays in any sandbox.

The network scores each legal action. Its inputs are numbers that are picked out of the observation:
some describe the table, and the others the cards that this action moves. Run train.py first.
"""

import json
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ryzykanci import Card, Move, Side, Threat, run
from ryzykanci.learning import ACTIONS, FIELDS, OBSERVATION_SIZE, PolicyBot

WEIGHTS = Path(__file__).with_name("weights.json")
CARDS = [card for card in Card if card]
MAP = 14
"""A card has two of 15 traits, as in an observed expedition: one of 7 characters, then a symbol."""

SUMS: list[tuple[int, ...]] = []
"""The observation is extended by 0, by 1, and by the sum of each of these groups of its numbers."""
ZERO, ONE = OBSERVATION_SIZE, OBSERVATION_SIZE + 1


def field(name: str) -> range:
    return range(OBSERVATION_SIZE)[FIELDS[name]]


@cache
def total(*indices: int) -> int:
    """Where the extended observation has their sum."""
    SUMS.append(indices)
    return ONE + len(SUMS)


def traits(card: Card) -> tuple[int, int]:
    return card.character - 1, 7 + card.symbol - 1


def laid(seat: int, position: int) -> range:
    return field("expeditions")[(12 * seat + position) * 15 :][:15]


def in_row(trait: int, seat: int = 0) -> int:
    return total(*(laid(seat, position)[trait] for position in range(12)))


@cache
def in_own(pile: str, *wanted: int) -> int:
    """How many cards of our hand or treasure have all these traits."""
    return total(*(field(pile)[n] for n, c in enumerate(CARDS) if set(wanted) <= set(traits(c))))


@cache
def about(card: Card | None) -> list[int]:
    """A card's traits, what it would join, and how many open threats prey on it."""
    if card is None:
        return [ZERO] * 22
    character, symbol = traits(card)
    threats = [field("threats")[threat - 1] for threat in Threat if threat.takes([card])]
    return [
        *(ONE if trait in (character, symbol) else ZERO for trait in range(15)),
        *(in_row(character), in_own("hands", character), in_own("treasures", character)),
        in_own("treasures", character, MAP),
        *(in_row(symbol), in_own("treasures", symbol), total(*threats)),
    ]


def inputs(move: Move) -> list[int]:
    """Where the extended observation has the network's inputs for this action."""
    has = vars(move)
    target, threat, character = has.get("target_seat"), has.get("threat"), has.get("character")
    ours = list(about(has.get("card")))
    if "position" in has and (not threat or threat is Threat.ROPE_BRIDGE):
        ours[:15] = laid(0, has["position"])
    elif character:
        ours[character - 1] = ONE
        ours[15:17] = in_row(character - 1), in_own("hands", character - 1)
    theirs: Sequence[int] = [ZERO] * 15
    if target and "target_position" in has:
        theirs = laid(target, has["target_position"])
    elif threat is Threat.ROPE_BRIDGE:
        theirs = laid(0, has["position"] + 1)
    return [
        *TABLE,
        *ours,
        *theirs,
        *(ONE if threat is other else ZERO for other in Threat),
        *(prey(threat) if threat else [ZERO] * 15),
        ONE if has.get("side") is Side.LEFT else ZERO,
        field("hand_sizes")[target] if target else ZERO,
        in_row(traits(has["card"])[0], target) if target and "card" in has else ZERO,
    ]


def prey(threat: Threat) -> list[int]:
    """By trait, the cards of our row that a threat takes because of it."""
    spared = {trait for card in CARDS if not threat.takes([card]) for trait in traits(card)}
    return [ZERO if trait in spared else in_row(trait) for trait in range(15)]


TABLE = [
    *(ONE, *field("decision"), *field("round"), *field("threats"), *field("intimidated")),
    *(field("hand_sizes")[0], total(*field("active"))),
    *(in_row(trait) for trait in range(15)),
    *(in_own(pile, trait) for pile in ("hands", "treasures") for trait in range(15)),
]
INPUTS = [inputs(move) for move in ACTIONS]


@cache
def weights() -> Any:
    """`hidden`, with a row for each input, and `output`."""
    return json.loads(WEIGHTS.read_text())


class Learner(PolicyBot):
    def act(self, observation: Sequence[int], action_mask: Sequence[int]) -> int:
        extended = [*observation, 0, 1, *(sum(observation[i] for i in group) for group in SUMS)]

        def add_inputs(units: list[float], indices: list[int], first: int) -> list[float]:
            for index, row in zip(indices, weights()["hidden"][first:], strict=False):
                if amount := extended[index]:
                    units = [unit + amount * w for unit, w in zip(units, row, strict=True)]
            return units

        table = add_inputs([0.0] * len(weights()["output"]), TABLE, 0)

        def score(action: int) -> float:
            units = add_inputs(table, INPUTS[action][len(TABLE) :], len(TABLE))
            return float(
                sum(w * max(0, u) for w, u in zip(weights()["output"], units, strict=True))
            )

        return max((action for action, legal in enumerate(action_mask) if legal), key=score)


if __name__ == "__main__":
    if not WEIGHTS.exists():
        sys.exit("There is no weights.json yet. Run train.py first.")
    run(Learner)
