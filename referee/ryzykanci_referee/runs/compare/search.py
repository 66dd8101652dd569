"""The search for a bot's best values, with CMA-ES. It knows nothing of games.

CMA-ES uses only the order of a generation's candidates, and moves to a mean of the better half.
So one lucky candidate moves it little. Each range is scaled to 0..1.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from statistics import fmean

from ryzykanci.extras import how_to_install
from ryzykanci_referee.bots.parameters import Number, Parameter
from ryzykanci_referee.errors import BadInput

Values = dict[str, Number]

_FIRST_STEP = 0.3
_OVERSHOOT = 0.15
"""A candidate may fall this far outside a range, and is moved to its end. So an end can win."""
_SETTLED_SHARE = 0.4
"""The answer is the mean of these last generations, which is less noisy than the last alone."""
_DIGITS = 3
"""Of a range. More would only be noise."""


@dataclass(frozen=True)
class Generation:
    candidates: list[Values]
    results: list[float]
    """Higher is better."""
    best: Values
    """The search's answer after this generation."""


def require_optimiser() -> None:
    if find_spec("cmaes") is None:
        raise BadInput(f"`tune` needs the optimiser cmaes. {how_to_install('tune')}")


def population_size(parameters: int) -> int:
    """About twice the usual size, because results are noisy."""
    return 8 + 2 * math.floor(2 * math.log(1 + parameters))


class Search:
    def __init__(self, parameters: Mapping[str, Parameter], seed: int) -> None:
        import numpy as np
        from cmaes import CMA

        self._parameters = parameters
        self._optimiser = CMA(
            mean=np.array([_scaled(parameter) for parameter in parameters.values()]),
            sigma=_FIRST_STEP,
            bounds=np.array([[-_OVERSHOOT, 1 + _OVERSHOOT]] * len(parameters)),
            seed=seed % 2**32,
            population_size=population_size(len(parameters)),
        )
        self._means: list[list[float]] = []
        self.defaults = {name: parameter.default for name, parameter in parameters.items()}
        self.generations: list[Generation] = []

    @property
    def best(self) -> Values:
        return self.generations[-1].best if self.generations else self.defaults

    def ask(self) -> list[Values]:
        self._asked = [self._optimiser.ask() for _ in range(self._optimiser.population_size)]
        return [self._values(point.tolist()) for point in self._asked]

    def tell(self, results: Sequence[float]) -> None:
        """For the candidates of the last `ask`."""
        pairs = zip(self._asked, results, strict=True)
        self._optimiser.tell([(point, -result) for point, result in pairs])
        self._means.append(self._optimiser.mean.clip(0, 1).tolist())
        settled = self._means[-math.ceil(_SETTLED_SHARE * len(self._means)) :]
        best = self._values([fmean(column) for column in zip(*settled, strict=True)])
        candidates = [self._values(point.tolist()) for point in self._asked]
        self.generations.append(Generation(candidates, list(results), best))

    def _values(self, point: Sequence[float]) -> Values:
        pairs = zip(self._parameters.items(), point, strict=True)
        return {name: _unscaled(parameter, share) for (name, parameter), share in pairs}


def _scaled(parameter: Parameter) -> float:
    """Its default. Each whole number gets an equal part of the scale."""
    extra = parameter.is_whole
    return (parameter.default - parameter.min + extra / 2) / (parameter.max - parameter.min + extra)


def _unscaled(parameter: Parameter, share: float) -> Number:
    width = parameter.max - parameter.min
    if parameter.is_whole:
        value = parameter.min + math.floor(share * (width + 1))
    else:
        value = round(parameter.min + share * width, _DIGITS - math.ceil(math.log10(width)))
    return max(parameter.min, min(parameter.max, value))
