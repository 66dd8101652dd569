"""The files and variables that a sandbox shows."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class View:
    """Except in `env`, the keys are paths inside the sandbox."""

    mounts: dict[str, Path] = field(default_factory=dict)
    """Read-only."""
    links: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, str] = field(default_factory=dict)
    """Texts that are shown in place of files in the mounts."""
    path: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)

    def __or__(self, other: "View") -> "View":
        return View(
            self.mounts | other.mounts,
            self.links | other.links,
            self.texts | other.texts,
            self.overrides | other.overrides,
            self.path + other.path,
            self.env | other.env,
        )
