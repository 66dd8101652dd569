"""A bot as plain data: what to run, and where."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import ryzykanci_bots
from ryzykanci_bots import EFFORT
from ryzykanci_referee.bots.limits import Sandbox
from ryzykanci_referee.bots.parameters import Parameter

NAME_LIMIT = 60
Protocol = Literal["grpc", "lines"]


@dataclass(frozen=True)
class Program:
    name: str
    run: tuple[str, ...]
    folder: Path | None = None
    """Where it is built and run. A bundled bot has none."""
    build: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    sandbox: Sandbox | None = None
    file: Path | None = None
    """Set for a one-file bot. The other files in its folder are not part of it."""
    digest: str | None = None
    """Of an upload's sources. Such a bot has no folder until a BuildCache has built it."""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    """Those given after its name. Like `parameters`, and unlike `env`, they never reach a build."""
    protocol: Protocol = "grpc"
    max_games: int = 1
    """Only for a lines bot. Any other says it in its Hello."""

    @property
    def variables(self) -> dict[str, str]:
        """What the running bot gets."""
        defaults = {name: str(parameter.default) for name, parameter in self.parameters.items()}
        return self.env | defaults | self.values

    @property
    def runs_python(self) -> bool:
        """In `run`, `python` always means the interpreter that has the SDK."""
        return self.run[0] in ("python", "python3")


def bundled(name: str) -> Program:
    effort = {EFFORT[name]: Parameter(default=0, min=0)} if name in EFFORT else {}
    return Program(name, ("python", "-P", "-m", f"ryzykanci_bots.{name}_bot"), parameters=effort)


def bundled_source(name: str) -> Path:
    return Path(ryzykanci_bots.__file__).with_name(f"{name}_bot.py")


def unique_names(names: Sequence[str]) -> list[str]:
    """A name that recurs becomes name#2, name#3 and so on."""
    unique: dict[str, None] = {}
    for name in names:
        candidate, copy = name, 1
        while candidate in unique:
            copy += 1
            candidate = f"{name}#{copy}"
        unique[candidate] = None
    return list(unique)
