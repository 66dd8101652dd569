"""What one step of a check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Step:
    name: str
    outcome: Literal["ok", "warning", "failed"]
    detail: str
    mend: str = ""
    """How to fix it. The name is a key of `check --json`."""
    log: str = ""

    def __str__(self) -> str:
        log = f"Its log:\n{self.log}" if self.log else ""
        parts = [f"{self.outcome:8}{self.name:12}{self.detail}", log, self.mend]
        return "\n".join(filter(None, parts)).replace("\n", "\n" + " " * 20)
