"""What a run sets out to do. A resumed run must have the same plan."""

from dataclasses import dataclass, field
from importlib.metadata import version

from ryzykanci_referee.runs.resume.sources import Digests
from ryzykanci_referee.text import some_of


@dataclass
class Plan:
    command: str
    bots: list[str]
    flags: dict[str, str]
    """Those that affect the result."""
    seed: str | None
    """None for any. A plan that is stored always has one."""
    release: str = field(default_factory=lambda: version("ryzykanci"))
    files: Digests = field(default_factory=dict)

    def difference(self, earlier: "Plan") -> str | None:
        """In words, without its files."""
        if earlier.command != self.command:
            return f"it was begun by `{earlier.command}`"
        if earlier.release != self.release:
            return f"it was begun by release {earlier.release}, and this is {self.release}"
        if earlier.bots != self.bots:
            return f"its bots were {some_of(earlier.bots)}, in that order"
        for flag, value in self.flags.items():
            if (was := earlier.flags.get(flag, "")) != value:
                return f"its {flag} was {was or 'not given'}, and now it is {value or 'not given'}"
        if self.seed not in (None, earlier.seed):
            return f"its --seed was {earlier.seed}"
        return None
