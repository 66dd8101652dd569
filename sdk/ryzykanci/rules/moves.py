"""What a player can choose. Seats and positions count from 0."""

from dataclasses import dataclass
from operator import index
from typing import Any, TypeAlias

from ryzykanci.rules.cards import Card, Character, Worded
from ryzykanci.rules.threats import Threat


class Side(Worded):
    """An end of an expedition."""

    LEFT = 1
    RIGHT = 2


_INTERNED: dict[tuple[object, ...], object] = {}


class _Interned(type):
    """Equal moves are one object, which makes comparing and hashing them nearly free."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        move = super().__call__(*args, **kwargs)
        values = vars(move)
        if made := _INTERNED.get((cls, *values.values())):
            return made
        # Every later game shares this object, so convert a plain 3 to Threat.ROPE_BRIDGE.
        for name, kind in cls.__annotations__.items():
            values[name] = kind(index(values[name]))
        return _INTERNED.setdefault((cls, *values.values()), move)


class _Move(metaclass=_Interned):
    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), tuple(vars(self).values())

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True, eq=False, repr=False)
class PlayCard(_Move):
    """Add a card to one end of your expedition. If it is empty, the side is always RIGHT."""

    card: Card
    side: Side

    def __str__(self) -> str:
        return f"play {self.card} on the {self.side}"


@dataclass(frozen=True, eq=False, repr=False)
class SwapHands(_Move):
    """Adventurer: exchange whole hands."""

    target_seat: int

    def __str__(self) -> str:
        return f"exchange hands with seat {self.target_seat}"


@dataclass(frozen=True, eq=False, repr=False)
class TakeBack(_Move):
    """Guide: take a card of your expedition back into your hand."""

    position: int

    def __str__(self) -> str:
        return f"take back the card at position {self.position}"


@dataclass(frozen=True, eq=False, repr=False)
class SwapCards(_Move):
    """Aeronaut: exchange a card of your expedition with a card of another."""

    position: int
    target_seat: int
    target_position: int

    def __str__(self) -> str:
        return (
            f"exchange the card at position {self.position} "
            f"with seat {self.target_seat}'s at position {self.target_position}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class BuryCard(_Move):
    """Professor: after drawing a card, put a card under the deck."""

    card: Card

    def __str__(self) -> str:
        return f"put {self.card} under the deck"


@dataclass(frozen=True, eq=False, repr=False)
class GiveCard(_Move):
    """Collector: give a card to an opponent."""

    target_seat: int
    card: Card

    def __str__(self) -> str:
        return f"give {self.card} to seat {self.target_seat}"


@dataclass(frozen=True, eq=False, repr=False)
class ReturnCard(_Move):
    """The Collector's target: hand back a card that you held before."""

    card: Card

    def __str__(self) -> str:
        return f"give {self.card} in return"


@dataclass(frozen=True, eq=False, repr=False)
class Intimidate(_Move):
    """Artifact Hunter: forbid everyone to play a character."""

    character: Character

    def __str__(self) -> str:
        return f"intimidate the {self.character}"


@dataclass(frozen=True, eq=False, repr=False)
class FaceThreat(_Move):
    """End your round. For a Rope bridge, `position` is the left one of the two cards to lose."""

    threat: Threat
    position: int = 0

    def __str__(self) -> str:
        where = f" at position {self.position}" if self.threat == Threat.ROPE_BRIDGE else ""
        return f"face the {self.threat}{where}"


Move: TypeAlias = (
    PlayCard
    | SwapHands
    | TakeBack
    | SwapCards
    | BuryCard
    | GiveCard
    | ReturnCard
    | Intimidate
    | FaceThreat
)
"""Any move. Use `match` or `isinstance` to tell them apart."""
