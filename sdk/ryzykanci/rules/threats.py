"""The twelve threats and what each takes."""

from collections.abc import Sequence
from itertools import combinations

from ryzykanci.rules.cards import STANDARD_DECK, Card, Character, Symbol, Worded


class Threat(Worded):
    """One of the twelve threats. A player faces one to end an expedition."""

    TRAP = 1
    SANDSTORM = 2
    ROPE_BRIDGE = 3
    SWAMP = 4
    SPIDER_NEST = 5
    COLLAPSING_TEMPLE = 6
    VOLCANO = 7
    JAGUAR = 8
    CRASH_LANDING = 9
    NATIVE = 10
    AVALANCHE = 11
    STORM = 12

    def __str__(self) -> str:
        return super().__str__().capitalize()

    @property
    def description(self) -> str:
        """What it takes, in words."""
        return _DESCRIPTIONS[self]

    def takes(self, expedition: Sequence[Card], position: int = 0) -> list[Card]:
        """The cards that this threat takes from a row, left to right.

        For a Rope bridge, `position` is the left one of the two cards. A Sandstorm takes two at
        random, so with more than two cards this raises ValueError: use `outcomes`.
        """
        if self in _TARGETS:
            targets = _TARGETS[self]
            return [card for card in expedition if card in targets]
        if len(expedition) < 2:
            return []
        if self is Threat.ROPE_BRIDGE:
            if not 0 <= position < len(expedition) - 1:
                raise ValueError(f"this row has no two neighbours at position {position}")
            return [expedition[position], expedition[position + 1]]
        if self is Threat.SANDSTORM and len(expedition) > 2:
            raise ValueError("a Sandstorm takes two cards at random: use Threat.outcomes")
        return [expedition[0], expedition[-1]]

    def outcomes(self, expedition: Sequence[Card], position: int = 0) -> list[list[Card]]:
        """Every equally likely loss: each pair for a Sandstorm, and otherwise just one."""
        if self is Threat.SANDSTORM and len(expedition) > 2:
            return [list(pair) for pair in combinations(expedition, 2)]
        return [self.takes(expedition, position)]


def _with(*symbols: Symbol) -> frozenset[Card]:
    return frozenset(card for card in STANDARD_DECK if card.symbol in symbols)


def _of(*characters: Character) -> frozenset[Card]:
    return frozenset(card for card in STANDARD_DECK if card.character in characters)


_TARGETS = {
    Threat.SWAMP: _with(Symbol.CHALICE, Symbol.STATUETTE),
    Threat.SPIDER_NEST: _with(Symbol.RING, Symbol.STATUETTE),
    Threat.COLLAPSING_TEMPLE: _with(Symbol.CHALICE, Symbol.ANKH),
    Threat.VOLCANO: _with(Symbol.RING, Symbol.ANKH),
    Threat.JAGUAR: _with(Symbol.MAP),
    Threat.CRASH_LANDING: _with(Symbol.ONE_GEM, Symbol.TWO_GEMS),
    Threat.NATIVE: _with(Symbol.ONE_GEM, Symbol.THREE_GEMS),
    Threat.AVALANCHE: _of(Character.ADVENTURER, Character.COLLECTOR, Character.HUNTER),
    Threat.STORM: _of(Character.GUIDE, Character.AERONAUT, Character.PROFESSOR),
}

_DESCRIPTIONS = {
    Threat.TRAP: "the first and the last card",
    Threat.SANDSTORM: "two cards at random",
    Threat.ROPE_BRIDGE: "two neighbours of your choice",
    Threat.SWAMP: "chalices and statuettes",
    Threat.SPIDER_NEST: "rings and statuettes",
    Threat.COLLAPSING_TEMPLE: "chalices and ankhs",
    Threat.VOLCANO: "rings and ankhs",
    Threat.JAGUAR: "maps",
    Threat.CRASH_LANDING: "1-gem and 2-gem cards",
    Threat.NATIVE: "1-gem and 3-gem cards",
    Threat.AVALANCHE: "Adventurers, Collectors and Artifact Hunters",
    Threat.STORM: "Guides, Aeronauts and Professors",
}
