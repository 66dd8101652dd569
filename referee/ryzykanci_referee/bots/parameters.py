"""A bot's parameters: numbers that it reads from environment variables."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.text import counted, listed, suggestion

Number = int | float
_NUMBER = re.compile(r"[-+]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Parameter:
    default: Number
    """An int if only whole numbers are allowed."""
    min: Number = -math.inf
    max: Number = math.inf

    @property
    def is_whole(self) -> bool:
        return isinstance(self.default, int)

    @property
    def has_range(self) -> bool:
        return -math.inf < self.min < self.max < math.inf

    def parse(self, name: str, text: str) -> Number:
        if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text)):
            raise BadInput(f"{name} must be a number, such as {self.default}, not {text!r}.")
        if self.is_whole:
            if not value.is_integer():
                raise BadInput(
                    f"{name} must be a whole number, not {text}, since it is declared as one."
                )
            value = int(text) if text.lstrip("+-").isdecimal() else int(value)
        if not self.min <= value <= self.max:
            raise BadInput(f"{name} must be {self.range_words}, not {text}.")
        return value

    @property
    def range_words(self) -> str:
        if self.max == math.inf:
            return f"at least {self.min}"
        return f"at most {self.max}" if self.min == -math.inf else f"from {self.min} to {self.max}"


def checked_values(
    values: Mapping[str, str], parameters: Mapping[str, Parameter], env: Mapping[str, str]
) -> dict[str, str]:
    """As the bot will get them. A bot that declares no parameters takes any variable."""
    checked = dict(values)
    for name, text in values.items():
        if name in parameters:
            checked[name] = str(parameters[name].parse(name, text))
        elif parameters and name not in env:
            raise BadInput(
                f"it has no parameter {name}.{suggestion(name, [*parameters, *env])} "
                f"It declares {counted(len(parameters), 'parameter')}: {listed(list(parameters))}."
            )
    return checked
