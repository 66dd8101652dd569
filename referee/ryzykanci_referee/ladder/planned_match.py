"""A match between stored versions that is about to be played."""

from dataclasses import dataclass, field
from uuid import uuid4

from ryzykanci_referee.bots.program import unique_names
from ryzykanci_referee.ladder.db.models import Kind, Version
from ryzykanci_referee.ladder.settings import Settings


@dataclass(frozen=True)
class Entrant:
    version_id: int
    digest: str
    label: str

    @classmethod
    def of(cls, version: Version) -> "Entrant":
        return cls(version.id, version.digest, version.bot.label)


@dataclass(frozen=True)
class PlannedMatch:
    entrants: tuple[Entrant, ...]
    deals: int
    settings: Settings
    kind: Kind = Kind.LADDER
    finals: tuple[int, int, int] | None = None
    """The finals' id, the round and the table."""
    key: str = field(init=False, default_factory=lambda: uuid4().hex)
    """The database takes one match with this key. `replace` makes a new match, with a new key."""

    @property
    def games(self) -> int:
        return self.deals * len(self.entrants)

    @property
    def version_ids(self) -> dict[str, int]:
        """By the name that each plays under."""
        names = unique_names([entrant.label for entrant in self.entrants])
        return {name: e.version_id for name, e in zip(names, self.entrants, strict=True)}
