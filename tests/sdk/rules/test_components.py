from collections import Counter

import pytest

from positions import all_cards, cards, finish
from ryzykanci import Card, Character, State, Symbol, Threat
from ryzykanci.rules.cards import STANDARD_DECK


@pytest.mark.parametrize("seat_count", [-1, 0, 1, 6])
def test_a_game_has_two_to_five_players(seat_count):
    with pytest.raises(ValueError, match=f"2 to 5 players, not {seat_count}"):
        State(seat_count, 0)


def test_there_are_seven_characters_of_nine_cards():
    assert list(Counter(card.character for card in STANDARD_DECK).values()) == [9] * 7


@pytest.mark.parametrize("character", Character)
def test_a_character_has_every_symbol_and_a_second_map(character):
    symbols = ["1", "2", "3", "ankh", "chalice", "ring", "statuette", "map", "map"]
    expected = cards(" ".join(f"{character.name}:{symbol}" for symbol in symbols))
    assert [card for card in STANDARD_DECK if card.character is character] == expected


def test_a_cards_name_and_number_give_its_character_and_symbol():
    for card in set(Card) - {Card.HIDDEN}:
        assert card.name == f"{card.character.name}_{card.symbol.name}"
        assert card == 10 * card.character + card.symbol


def test_there_are_twelve_different_threats():
    assert len({threat.description for threat in Threat}) == len(Threat) == 12


def test_a_game_can_use_another_card_list():
    rings = [Card.of(character, Symbol.RING) for character in Character] * 9
    assert all_cards(finish(State(4, 0, rings))) == Counter(rings)


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        (STANDARD_DECK[1:], "Reporter has 8 cards and needs 9"),
        ((*STANDARD_DECK, Card.GUIDE_MAP), "Guide has 10 cards and needs 9"),
        ((Card.HIDDEN, *STANDARD_DECK[1:]), "hidden card"),
    ],
)
def test_a_card_list_needs_nine_cards_of_each_character(deck, message):
    with pytest.raises(ValueError, match=message):
        State(2, 0, deck)
