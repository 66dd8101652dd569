"""How simulated players choose: at random, or by weights for the features of a move."""

from collections.abc import Mapping
from difflib import get_close_matches
from numbers import Real
from types import MappingProxyType
from typing import TypeAlias

from ryzykanci.simulator import wasm, wire

Policy: TypeAlias = str | Mapping[str, float]
"""One of "simple" and "random", or weights by feature. A feature that is left out weighs 0."""

FEATURES: tuple[str, ...] = tuple(wasm.call("feature_names").decode().split())
"""The names of the features of a move, which are the keys of a policy's weights."""

SIMPLE: Mapping[str, float] = MappingProxyType(
    {
        "play.worth": 1,
        "swap_hands.size": 1,
        "take_back.worth": -1,
        "swap_cards.worth": 1,
        "bury.worth": -1,
        "give.worth": -1,
        "return.worth": -1,
        "intimidate.played": 1,
        "face.worth": -1,
    }
)
"""The weights of "simple", the rules of thumb of the kits' search bots."""

_INDEX = {name: index for index, name in enumerate(FEATURES)}
_MOST = 1e30


def packed(policy: Policy) -> bytes:
    if isinstance(policy, Mapping):
        return wire.floats(_weights(policy))
    if isinstance(policy, str) and policy in ("simple", "random"):
        return wire.floats(_weights(SIMPLE) if policy == "simple" else [])
    raise ValueError(f'a policy is "simple", "random" or a dict of weights, not {policy!r}')


def _weights(policy: Mapping[str, float]) -> list[float]:
    weights = [0.0] * len(FEATURES)
    for name, weight in policy.items():
        if name not in _INDEX:
            close = get_close_matches(str(name), FEATURES, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "See ryzykanci.simulator.FEATURES."
            raise ValueError(f"there is no feature called {name!r}. {hint}")
        # float comes first because the check for Real is slow.
        if not (isinstance(weight, float | Real) and abs(weight) < _MOST):
            raise ValueError(f"the weight of {name} must be a finite number, not {weight!r}")
        weights[_INDEX[name]] = weight
    return weights
