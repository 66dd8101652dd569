"""Characters, symbols and cards. Their numbers are the protocol's."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum


class Worded(IntEnum):
    """A number that prints as the game's words."""

    def __str__(self) -> str:
        return self.name.replace("_", " ").lower()

    def __repr__(self) -> str:
        return f"<{self}>"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)


class Character(Worded):
    """One of the seven characters. A card's character is also its colour."""

    REPORTER = 1
    ADVENTURER = 2
    GUIDE = 3
    AERONAUT = 4
    PROFESSOR = 5
    COLLECTOR = 6
    HUNTER = 7

    def __str__(self) -> str:
        return "Artifact Hunter" if self is Character.HUNTER else self.name.capitalize()


class Symbol(Worded):
    """What a card scores as: gems, an artifact or a map. A gem symbol's number is its points."""

    ONE_GEM = 1
    TWO_GEMS = 2
    THREE_GEMS = 3
    ANKH = 4
    CHALICE = 5
    RING = 6
    STATUETTE = 7
    MAP = 8

    def __str__(self) -> str:
        if self in GEMS:
            return "1 gem" if self is Symbol.ONE_GEM else f"{self.value} gems"
        return self.name.lower()


GEMS = (Symbol.ONE_GEM, Symbol.TWO_GEMS, Symbol.THREE_GEMS)
ARTIFACTS = (Symbol.ANKH, Symbol.CHALICE, Symbol.RING, Symbol.STATUETTE)


class Card(Worded):
    """A character with a symbol. `Card.HIDDEN`, a card that you may not see, has neither."""

    character: Character
    symbol: Symbol
    _words: str

    def __init__(self, number: int) -> None:
        if number:
            super().__setattr__("character", Character(number // 10))
            super().__setattr__("symbol", Symbol(number % 10))
        self._words = f"{self.character}'s {self.symbol}" if number else "a hidden card"

    def __setattr__(self, name: str, value: object) -> None:
        # Enum itself sets names that begin with an underscore.
        if not name.startswith("_"):
            raise AttributeError("a card cannot be changed")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a card cannot be changed")

    @classmethod
    def of(cls, character: Character, symbol: Symbol) -> "Card":
        """The card with this character and symbol."""
        return cls(10 * character + symbol)

    def __str__(self) -> str:
        return self._words

    HIDDEN = 0

    REPORTER_ONE_GEM = 11
    REPORTER_TWO_GEMS = 12
    REPORTER_THREE_GEMS = 13
    REPORTER_ANKH = 14
    REPORTER_CHALICE = 15
    REPORTER_RING = 16
    REPORTER_STATUETTE = 17
    REPORTER_MAP = 18

    ADVENTURER_ONE_GEM = 21
    ADVENTURER_TWO_GEMS = 22
    ADVENTURER_THREE_GEMS = 23
    ADVENTURER_ANKH = 24
    ADVENTURER_CHALICE = 25
    ADVENTURER_RING = 26
    ADVENTURER_STATUETTE = 27
    ADVENTURER_MAP = 28

    GUIDE_ONE_GEM = 31
    GUIDE_TWO_GEMS = 32
    GUIDE_THREE_GEMS = 33
    GUIDE_ANKH = 34
    GUIDE_CHALICE = 35
    GUIDE_RING = 36
    GUIDE_STATUETTE = 37
    GUIDE_MAP = 38

    AERONAUT_ONE_GEM = 41
    AERONAUT_TWO_GEMS = 42
    AERONAUT_THREE_GEMS = 43
    AERONAUT_ANKH = 44
    AERONAUT_CHALICE = 45
    AERONAUT_RING = 46
    AERONAUT_STATUETTE = 47
    AERONAUT_MAP = 48

    PROFESSOR_ONE_GEM = 51
    PROFESSOR_TWO_GEMS = 52
    PROFESSOR_THREE_GEMS = 53
    PROFESSOR_ANKH = 54
    PROFESSOR_CHALICE = 55
    PROFESSOR_RING = 56
    PROFESSOR_STATUETTE = 57
    PROFESSOR_MAP = 58

    COLLECTOR_ONE_GEM = 61
    COLLECTOR_TWO_GEMS = 62
    COLLECTOR_THREE_GEMS = 63
    COLLECTOR_ANKH = 64
    COLLECTOR_CHALICE = 65
    COLLECTOR_RING = 66
    COLLECTOR_STATUETTE = 67
    COLLECTOR_MAP = 68

    HUNTER_ONE_GEM = 71
    HUNTER_TWO_GEMS = 72
    HUNTER_THREE_GEMS = 73
    HUNTER_ANKH = 74
    HUNTER_CHALICE = 75
    HUNTER_RING = 76
    HUNTER_STATUETTE = 77
    HUNTER_MAP = 78


CARDS_PER_CHARACTER = 9
STANDARD_DECK = tuple(
    Card.of(character, symbol) for character in Character for symbol in (*Symbol, Symbol.MAP)
)


def check_deck(cards: Iterable[Card]) -> None:
    """Raise ValueError unless these are nine cards of each character."""
    cards = list(cards)
    if Card.HIDDEN in cards:
        raise ValueError("a deck cannot hold a hidden card")
    counts = Counter(card.character for card in cards)
    for character in Character:
        if counts[character] != CARDS_PER_CHARACTER:
            raise ValueError(
                f"the {character} has {counts[character]} cards and needs {CARDS_PER_CHARACTER}"
            )


def listed(things: Iterable[object]) -> str:
    """Cards or threats as text, with commas between them."""
    return ", ".join(map(str, things)) or "nothing"
