"""Decks, as people save them and as they get them wrong."""

import pytest

from helpers import ROOT
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.match.deck import read_deck

DECK = (ROOT / "docs/deck.toml").read_text("utf-8")
FIRST_LIST = DECK[: DECK.index('"ring"')].count("\n") + 1
NAMES = "REPORTER,awanturnik,Przewodniczka,Aeronautka,Profesor,Kolekcjonerka,Łowca artefaktów"
SYMBOLS = '"1 klejnot", "2 Gems", "3", "Ankh", "kielich", "PIERŚCIEŃ", "statuetka", "mapa", "map"'
POLISH = "\n".join(f"{name} = [{SYMBOLS}]" for name in NAMES.split(","))
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [DECK, POLISH, "[talia]\n" + POLISH, POLISH.replace("Łowca artefaktów", "lowca_artefaktow")],
    ids=len,
)
def test_a_deck(tmp_path, text, encoding):
    (tmp_path / "moja talia.toml").write_text(text, encoding, newline="\r\n")
    assert read_deck(tmp_path / "moja talia.toml") == STANDARD_DECK


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Guide", "Gide", "Gide is not a character. Did you mean Guide?"),
        ("Guide", "Awanturnik", "the Adventurer is listed twice"),
        ("Guide", "# Guide", "no cards for Guide"),
        ('"ring", ', "", "Reporter needs a list of 9 symbols, and has 8"),
        ('"ring"', '"rings"', "Reporter has rings, which is not a symbol. Did you mean ring?"),
        ("[1, ", "[-1, ", "Reporter has -1"),
        ('"ring"', "ring", f"not valid TOML.*line {FIRST_LIST}"),
    ],
)
def test_a_broken_deck(tmp_path, old, new, message):
    (tmp_path / "deck.toml").write_text(DECK.replace(old, new), "utf-8")
    with pytest.raises(BadInput, match=f"deck.toml: {message}"):
        read_deck(tmp_path / "deck.toml")
