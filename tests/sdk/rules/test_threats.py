from collections import Counter
from itertools import combinations

import pytest

from positions import cards, pile, position
from ryzykanci import ExpeditionEnded, FaceThreat, Threat
from ryzykanci.rules.cards import STANDARD_DECK

BY_POSITION = [Threat.TRAP, Threat.SANDSTORM, Threat.ROPE_BRIDGE]
PREY = {
    Threat.SWAMP: {"CHALICE", "STATUETTE"},
    Threat.SPIDER_NEST: {"RING", "STATUETTE"},
    Threat.COLLAPSING_TEMPLE: {"CHALICE", "ANKH"},
    Threat.VOLCANO: {"RING", "ANKH"},
    Threat.JAGUAR: {"MAP"},
    Threat.CRASH_LANDING: {"ONE_GEM", "TWO_GEMS"},
    Threat.NATIVE: {"ONE_GEM", "THREE_GEMS"},
    Threat.AVALANCHE: {"ADVENTURER", "COLLECTOR", "HUNTER"},
    Threat.STORM: {"GUIDE", "AERONAUT", "PROFESSOR"},
}
ROW = "hunter:1 guide:2 reporter:3 collector:ring"


def facing(threat, row, seed=0):
    return position(f"| {row}", "adventurer:1", threats=[threat], seed=seed)


def face(threat, row, at=0, seed=0):
    state = facing(threat, row, seed)
    state.apply(FaceThreat(threat, at))
    return state.events[-1]


def test_the_trap_takes_the_first_and_the_last_card():
    lost, banked = pile("hunter:1 collector:ring"), pile("guide:2 reporter:3")
    assert face(Threat.TRAP, ROW) == ExpeditionEnded(0, lost, banked)


def test_the_sandstorm_takes_any_two_cards_with_equal_chance():
    losses = Counter(face(Threat.SANDSTORM, ROW, seed=seed).lost for seed in range(600))
    assert set(losses) == set(combinations(pile(ROW), 2))
    # Chi-squared with 5 degrees of freedom exceeds 20.5 once in 1,000 samples.
    assert sum((count - 100) ** 2 / 100 for count in losses.values()) < 20.5


def test_the_sandstorms_cards_are_not_known_before_it_is_chosen():
    assert facing(Threat.SANDSTORM, ROW).legal_moves == (FaceThreat(Threat.SANDSTORM),)
    with pytest.raises(ValueError, match="at random"):
        Threat.SANDSTORM.takes(cards(ROW))
    assert Threat.SANDSTORM.outcomes(cards(ROW)) == list(map(list, combinations(cards(ROW), 2)))


@pytest.mark.parametrize(
    ("at", "lost"),
    [(0, "hunter:1 guide:2"), (1, "guide:2 reporter:3"), (2, "reporter:3 collector:ring")],
)
def test_the_rope_bridge_takes_two_neighbours_of_your_choice(at, lost):
    assert face(Threat.ROPE_BRIDGE, ROW, at).lost == pile(lost)
    assert Threat.ROPE_BRIDGE.outcomes(cards(ROW), at) == [cards(lost)]


@pytest.mark.parametrize(("size", "ways"), [(0, 1), (1, 1), (2, 1), (3, 2), (4, 3)])
def test_the_rope_bridge_offers_each_pair_of_neighbours(size, ways):
    state = facing(Threat.ROPE_BRIDGE, " ".join(ROW.split()[:size]))
    assert state.legal_moves == tuple(FaceThreat(Threat.ROPE_BRIDGE, at) for at in range(ways))


@pytest.mark.parametrize("at", [-1, 3])
def test_the_rope_bridge_has_no_neighbours_beyond_the_row(at):
    with pytest.raises(ValueError, match="no two neighbours"):
        Threat.ROPE_BRIDGE.takes(cards(ROW), at)


@pytest.mark.parametrize("threat", BY_POSITION, ids=str)
@pytest.mark.parametrize(
    ("row", "lost", "banked"),
    [("", "", ""), ("guide:1", "", "guide:1"), ("guide:1 hunter:1", "guide:1 hunter:1", "")],
)
def test_the_first_three_threats_take_two_cards_or_none(threat, row, lost, banked):
    assert face(threat, row) == ExpeditionEnded(0, pile(lost), pile(banked))


def test_a_threat_that_takes_one_twin_spares_the_other():
    ended = face(Threat.TRAP, "guide:map guide:map hunter:1")
    assert ended == ExpeditionEnded(0, pile("guide:map hunter:1"), pile("guide:map"))


@pytest.mark.parametrize("threat", PREY, ids=str)
def test_the_other_nine_take_every_card_of_their_kinds(threat):
    prey = [c for c in STANDARD_DECK if {c.character.name, c.symbol.name} & PREY[threat]]
    assert threat.takes(STANDARD_DECK) == prey


@pytest.mark.parametrize(
    ("threat", "prey"),
    [
        (Threat.SWAMP, "guide:chalice"),
        (Threat.SPIDER_NEST, "guide:statuette"),
        (Threat.COLLAPSING_TEMPLE, "guide:ankh"),
        (Threat.VOLCANO, "guide:ring"),
        (Threat.JAGUAR, "guide:map"),
        (Threat.CRASH_LANDING, "guide:2"),
        (Threat.NATIVE, "guide:3"),
        (Threat.AVALANCHE, "hunter:1"),
        (Threat.STORM, "guide:1"),
    ],
    ids=str,
)
def test_the_other_nine_do_not_spare_a_lone_card(threat, prey):
    assert face(threat, prey) == ExpeditionEnded(0, pile(prey), ())
    assert face(threat, "") == ExpeditionEnded(0, (), ())
