"""Cards, moves, events and views as Python values."""

import copy
import pickle
from dataclasses import fields

import pytest

from positions import card, pile, play, position, random_game
from ryzykanci import (
    BuryCard,
    Card,
    CardDrawn,
    Character,
    ExpeditionEnded,
    FaceThreat,
    Fault,
    Forfeited,
    GiveCard,
    HandReceived,
    Intimidate,
    Moved,
    PlayCard,
    ReturnCard,
    RoundStarted,
    Side,
    State,
    Stuck,
    SwapCards,
    SwapHands,
    TakeBack,
    Threat,
)

MAP = Card.GUIDE_MAP
MOVES = [
    (play("guide:map", Side.LEFT), "play Guide's map on the left"),
    (SwapHands(1), "exchange hands with seat 1"),
    (TakeBack(1), "take back the card at position 1"),
    (SwapCards(0, 1, 2), "exchange the card at position 0 with seat 1's at position 2"),
    (BuryCard(MAP), "put Guide's map under the deck"),
    (GiveCard(1, Card.HIDDEN), "give a hidden card to seat 1"),
    (ReturnCard(MAP), "give Guide's map in return"),
    (Intimidate(Character.GUIDE), "intimidate the Guide"),
    (FaceThreat(Threat.SPIDER_NEST), "face the Spider nest"),
    (FaceThreat(Threat.ROPE_BRIDGE, 1), "face the Rope bridge at position 1"),
]
EVENTS = [
    (RoundStarted(2, 1, (Threat.TRAP,), (), (), False), "round 2: seat 1 starts, facing Trap"),
    (Moved(0, SwapHands(1)), "seat 0 chooses to exchange hands with seat 1"),
    (CardDrawn(1, MAP), "seat 1 draws Guide's map"),
    (HandReceived(1, (MAP,)), "seat 1 receives Guide's map"),
    (HandReceived(1, (Card.HIDDEN,)), "seat 1 receives a hidden card"),
    (HandReceived(1, (Card.HIDDEN,) * 2), "seat 1 receives 2 cards"),
    (
        Stuck(1, pile("guide:1 guide:2")),
        "seat 1 is stuck and discards Guide's 1 gem, Guide's 2 gems",
    ),
    (ExpeditionEnded(1, (), (MAP,)), "seat 1 loses nothing and banks Guide's map"),
    (Forfeited(1, Fault.BAD_ANSWER), "seat 1 forfeits (bad answer)"),
]
WORDS = [
    (card("hunter:3"), "Artifact Hunter's 3 gems"),
    (Card.HIDDEN, "a hidden card"),
    (Threat.COLLAPSING_TEMPLE, "Collapsing temple"),
]
VIEW = State(3, 0).view(0)
RECORDS = [
    *(value for value, _ in MOVES + EVENTS),
    VIEW,
    VIEW.players[0],
    random_game(2, 0).result(),
]


def kind(value):
    return type(value).__name__


@pytest.mark.parametrize(("value", "words"), MOVES + EVENTS + WORDS)
def test_values_print_as_the_games_words(value, words):
    assert str(value) == f"{value}" == words


def test_lists_of_cards_and_moves_read_well_at_a_prompt():
    assert repr([MAP, SwapHands(1)]) == "[<Guide's map>, <exchange hands with seat 1>]"


def test_a_view_prints_the_table():
    assert str(position("guide:1 | hunter:map reporter:2", "out").view(0)).splitlines() == [
        "round 1, as seat 0 sees it",
        "threats: Trap",
        "intimidated: nobody",
        "seat 0: Artifact Hunter's map, Reporter's 2 gems; 1 in hand; 0 in treasure",
        "seat 1: out; 0 in treasure",
        "hand: Guide's 1 gem",
        "treasure: nothing",
    ]


@pytest.mark.parametrize("value", RECORDS, ids=kind)
def test_moves_events_and_views_are_immutable(value):
    for field in fields(value):
        with pytest.raises(AttributeError):
            setattr(value, field.name, getattr(value, field.name))


@pytest.mark.parametrize("name", ["character", "symbol"])
def test_cards_are_immutable(name):
    with pytest.raises(AttributeError):
        setattr(MAP, name, getattr(MAP, name))
    with pytest.raises(AttributeError):
        delattr(MAP, name)


@pytest.mark.parametrize("value", RECORDS + [value for value, _ in WORDS], ids=kind)
def test_values_survive_pickling_and_copying(value):
    for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value)):
        assert (type(twin), twin, hash(twin)) == (type(value), value, hash(value))


def test_moves_are_equal_when_their_kind_and_fields_are():
    assert PlayCard(side=Side.LEFT, card=MAP) == PlayCard(MAP, Side.LEFT)
    assert FaceThreat(Threat.TRAP) == FaceThreat(Threat.TRAP, 0)
    assert SwapHands(1) != TakeBack(1)
    assert BuryCard(MAP) != ReturnCard(MAP)


def test_a_move_first_made_from_bare_numbers_does_not_spoil_later_ones():
    # No game has such a position, so this is the first time that the move is made.
    assert FaceThreat(3, 1234) == FaceThreat(Threat.ROPE_BRIDGE, 1234)
    assert FaceThreat(Threat.ROPE_BRIDGE, 1234).threat is Threat.ROPE_BRIDGE


def test_a_move_cannot_be_made_from_nonsense():
    with pytest.raises(TypeError):
        TakeBack(0.5)
    with pytest.raises(ValueError, match="99"):
        BuryCard(99)
