"""What a ladder allows and offers."""

from dataclasses import dataclass, field

from ryzykanci_referee.bots.build.dependencies.missing import Stock
from ryzykanci_referee.bots.limits import Limits


@dataclass(frozen=True)
class Terms:
    """The defaults are those of a new ladder, whose packages and toolchains are not known."""

    limits: Limits = field(default_factory=Limits)
    sandboxed: bool = True
    stock: Stock | None = None
    importable: tuple[str, ...] = ()
    """The Python packages that a bot gets without asking."""
    toolchains: tuple[str, ...] | None = None
