import pytest

from positions import cards, pile, play, position
from ryzykanci import Character, ExpeditionEnded, FaceThreat, Moved, Side, Stuck, Threat

LEFT, RIGHT = Side
OTHER = "guide:ring guide:ankh | hunter:ring"
THREATS = (FaceThreat(Threat.TRAP), FaceThreat(Threat.SANDSTORM))


@pytest.mark.parametrize(
    ("side", "after"),
    [(LEFT, "reporter:1 guide:1 hunter:1"), (RIGHT, "guide:1 hunter:1 reporter:1")],
)
def test_a_card_is_played_at_either_end(side, after):
    state = position("reporter:1 reporter:2 | guide:1 hunter:1", OTHER)
    state.apply(play("reporter:1", side))
    assert state.expeditions[0] == cards(after)
    assert state.hands[0] == cards("reporter:2")


def test_an_empty_expedition_offers_only_the_right_end():
    assert position("reporter:1 guide:1", OTHER).legal_moves == (
        play("reporter:1"),
        play("guide:1"),
    )


def test_you_must_play_if_you_can():
    state = position("reporter:1 | guide:1", OTHER)
    assert state.legal_moves == (play("reporter:1", LEFT), play("reporter:1", RIGHT))


def test_twin_cards_are_one_choice():
    state = position("reporter:map reporter:map", OTHER)
    assert state.legal_moves == (play("reporter:map"),)
    state.apply(play("reporter:map"))
    assert state.hands[0] == cards("reporter:map")


def test_you_cannot_play_a_character_that_is_in_your_expedition():
    state = position("guide:2 hunter:2 | guide:1", OTHER)
    assert state.legal_moves == (play("hunter:2", LEFT), play("hunter:2", RIGHT))


def test_you_cannot_play_the_intimidated_character():
    state = position("guide:2 hunter:2", OTHER, intimidated=Character.GUIDE)
    assert state.legal_moves == (play("hunter:2"),)


@pytest.mark.parametrize(
    ("seats", "turn", "following"),
    [
        (["me", "guide:1", "guide:2"], 0, 1),
        (["guide:1", "guide:2", "me"], 2, 0),
        (["me", "out", "out", "guide:1"], 0, 3),
        (["out", "guide:1", "me", "out"], 2, 1),
        (["out", "me", "out"], 1, 1),
    ],
)
def test_turns_go_clockwise_among_active_players(seats, turn, following):
    state = position(*(s.replace("me", "reporter:1 hunter:1") for s in seats), turn=turn)
    state.apply(play("reporter:1"))
    assert state.seat == state.turn_seat == following


@pytest.mark.parametrize("character", Character)
def test_the_last_card_skips_its_effect_and_faces_a_threat(character):
    row = "guide:1" if character is Character.REPORTER else "reporter:1"
    state = position(f"{character.name}:2 | {row}", OTHER)
    deck, move = state.deck, play(f"{character.name}:2")
    state.apply(move)
    assert (state.seat, state.legal_moves) == (0, THREATS)
    assert (state.events, state.deck) == ([Moved(0, move)], deck)


@pytest.mark.parametrize(
    ("hand", "row", "intimidated"),
    [
        ("reporter:2 hunter:2", "hunter:1 reporter:1", None),
        ("reporter:2 professor:2", "reporter:1", Character.PROFESSOR),
        ("reporter:2", "", Character.REPORTER),
    ],
    ids=["repeats", "repeat and intimidated", "empty expedition"],
)
def test_a_stuck_player_shows_and_discards_the_hand_and_faces_a_threat(hand, row, intimidated):
    state = position(f"{hand} | {row}", OTHER, intimidated=intimidated)
    assert state.events == [Stuck(0, pile(hand))]
    assert (state.hands[0], state.discards) == ([], pile(hand))
    assert (state.seat, state.legal_moves) == (0, THREATS)
    assert state.expeditions[0] == cards(row)


def test_a_player_is_not_stuck_before_their_turn():
    state = position("reporter:1 reporter:2", "guide:2 | guide:1", "hunter:2 | hunter:1")
    state.apply(play("reporter:1"))
    assert (state.hands[1], state.hands[2]) == ([], cards("hunter:2"))


def test_facing_a_threat_discards_what_it_takes_and_banks_the_rest():
    state = position(
        "| hunter:map reporter:3 guide:1", OTHER, threats=[Threat.JAGUAR, Threat.STORM]
    )
    state.treasures[0] = pile("collector:1")
    state.apply(FaceThreat(Threat.JAGUAR))
    assert state.events[-1] == ExpeditionEnded(0, pile("hunter:map"), pile("reporter:3 guide:1"))
    assert state.discards == pile("hunter:map")
    assert state.treasures[0] == pile("reporter:3 guide:1 collector:1")
    assert state.expeditions[0] == []


def test_a_faced_threat_is_used_and_its_player_is_out():
    state = position("| reporter:1", "| reporter:2")
    state.apply(FaceThreat(Threat.SANDSTORM))
    assert (state.active, state.seat) == ((1,), 1)
    assert state.legal_moves == (FaceThreat(Threat.TRAP),)
