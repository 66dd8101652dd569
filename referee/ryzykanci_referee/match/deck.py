"""Reading a card list for --deck."""

from pathlib import Path

from ryzykanci import Card, Character, Symbol
from ryzykanci.rules.cards import CARDS_PER_CHARACTER, listed
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.files import read_toml
from ryzykanci_referee.text import folded, suggestion

_EXAMPLE = 'Guide = [1, 2, 3, "ankh", "chalice", "ring", "statuette", "map", "map"]'
_OTHER_NAMES = {
    Character.ADVENTURER: ["Awanturnik"],
    Character.GUIDE: ["Przewodniczka"],
    Character.AERONAUT: ["Aeronautka"],
    Character.PROFESSOR: ["Profesor"],
    Character.COLLECTOR: ["Kolekcjonerka"],
    Character.HUNTER: ["Łowca artefaktów", "Łowca"],
}
_OTHER_SYMBOLS = {
    Symbol.ONE_GEM: ["1", "gem", "gem 1", "1 klejnot"],
    Symbol.TWO_GEMS: ["2", "2 gem", "gem 2", "2 klejnoty"],
    Symbol.THREE_GEMS: ["3", "3 gem", "gem 3", "3 klejnoty"],
    Symbol.CHALICE: ["kielich"],
    Symbol.RING: ["pierścień"],
    Symbol.STATUETTE: ["statuetka", "posążek"],
    Symbol.MAP: ["mapa"],
}
_CHARACTERS = {
    folded(name): character
    for character in Character
    for name in (str(character), character.name, *_OTHER_NAMES.get(character, []))
}
_SYMBOLS = {
    folded(name): symbol
    for symbol in Symbol
    for name in (str(symbol), symbol.name, *_OTHER_SYMBOLS.get(symbol, []))
}


def read_deck(path: Path) -> tuple[Card, ...]:
    lists = read_toml(path, _EXAMPLE)
    if len(lists) == 1 and isinstance(table := next(iter(lists.values())), dict):
        lists = table  # All under one heading, such as [deck].
    cards: dict[Character, list[Card]] = {}
    for name, symbols in lists.items():
        character = _CHARACTERS.get(folded(name))
        if character is None:
            raise BadInput(
                f"{path}: {name} is not a character.{suggestion(name, map(str, Character))} "
                f"They are {listed(Character)}, or their Polish names."
            )
        if character in cards:
            raise BadInput(f"{path}: the {character} is listed twice. Keep one list.")
        if not isinstance(symbols, list) or len(symbols) != CARDS_PER_CHARACTER:
            has = f", and has {len(symbols)}" if isinstance(symbols, list) else ""
            raise BadInput(
                f"{path}: {name} needs a list of {CARDS_PER_CHARACTER} symbols{has}. "
                f"Lines look like: {_EXAMPLE}"
            )
        cards[character] = [Card.of(character, _symbol(path, name, word)) for word in symbols]
    if missing := [character for character in Character if character not in cards]:
        raise BadInput(f"{path}: no cards for {listed(missing)}. Add lines like: {_EXAMPLE}")
    return tuple(sorted(card for own in cards.values() for card in own))


def _symbol(path: Path, character: str, word: object) -> Symbol:
    readable = isinstance(word, str) or (isinstance(word, int) and 0 < word < 4)
    if readable and (symbol := _SYMBOLS.get(folded(str(word)))):
        return symbol
    raise BadInput(
        f"{path}: {character} has {word}, which is not a symbol."
        f"{suggestion(str(word), map(str, Symbol))} They are {listed(Symbol)}."
    )
