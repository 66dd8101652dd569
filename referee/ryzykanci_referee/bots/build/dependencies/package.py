"""A package that a bot asks a registry for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import nodesemver
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion

Registry = Literal["pip", "cargo", "go", "npm", "maven"]
_BETWEEN = {"pip": "", "cargo": " ", "go": " ", "npm": "@", "maven": ":"}


@dataclass(frozen=True, order=True)
class Package:
    """The readers in `manifests/` check each field, so it is safe in a command or a file."""

    registry: Registry
    name: str
    versions: str = ""
    """Those that will do, as its package manager writes them. Empty for any."""
    features: tuple[str, ...] = ()
    """Cargo's features, or pip's extras."""

    def __str__(self) -> str:
        return f"{self.spelled} ({self.registry})"

    @property
    def spelled(self) -> str:
        extras = f"[{','.join(self.features)}]" if self.features and self.registry == "pip" else ""
        versions = self.versions and _BETWEEN[self.registry] + self.versions
        return self.name + extras + versions

    def is_among(self, versions: Iterable[str]) -> bool:
        return any(map(self._accepts, versions))

    def _accepts(self, version: str) -> bool:
        if self.registry in ("go", "maven"):
            return self.versions in ("", version)
        if self.registry == "pip":
            try:
                return SpecifierSet(self.versions).contains(version, prereleases=True)
            except InvalidVersion:
                return not self.versions
        wanted = as_npm_range(self.versions) if self.registry == "cargo" else self.versions
        return bool(nodesemver.satisfies(version, wanted))


def as_npm_range(requirement: str) -> str:
    """In Cargo, a bare version means ^, and a comma means "and"."""
    parts = (re.sub(r"\+.*|\s", "", part) for part in requirement.split(","))
    return " ".join(
        f"^{part}" if part[:1].isdigit() and "*" not in part else part for part in parts
    )
