import pytest

from positions import card, cards, pile, play, position
from ryzykanci import (
    BuryCard,
    CardDrawn,
    Character,
    FaceThreat,
    GiveCard,
    HandReceived,
    Intimidate,
    Moved,
    PlayCard,
    ReturnCard,
    Side,
    Stuck,
    SwapCards,
    SwapHands,
    TakeBack,
    Threat,
)

LEFT, RIGHT = Side
OTHER = "reporter:ring guide:ring"


def after(text, *seats, side=RIGHT, **table):
    """A position just after a card has been played."""
    state = position(*seats, **table)
    state.apply(play(text, side))
    return state


def test_the_reporter_has_no_effect():
    state = after("reporter:1", "reporter:1 guide:1 | hunter:1", f"{OTHER} | hunter:2")
    assert (state.seat, state.events) == (1, [Moved(0, play("reporter:1"))])


def test_the_adventurer_must_choose_an_active_opponent():
    state = after("adventurer:1", "adventurer:1 guide:1", "out", OTHER, "hunter:1")
    assert state.legal_moves == (SwapHands(2), SwapHands(3))


def test_the_adventurer_exchanges_whole_hands():
    state = after("adventurer:1", "adventurer:1 guide:1", "hunter:1", OTHER)
    state.apply(SwapHands(2))
    assert state.hands == [cards(OTHER), cards("hunter:1"), cards("guide:1")]
    assert state.events[-2:] == [HandReceived(0, pile(OTHER)), HandReceived(2, pile("guide:1"))]
    assert state.seat == 1


@pytest.mark.parametrize(("side", "positions"), [(LEFT, [1, 2]), (RIGHT, [0, 1])])
def test_the_guide_must_take_back_a_card_other_than_herself(side, positions):
    state = after("guide:1", "guide:1 guide:2 | hunter:1 reporter:1", OTHER, side=side)
    assert state.legal_moves == tuple(map(TakeBack, positions))


def test_the_row_closes_up_behind_the_card_that_the_guide_takes():
    state = after("guide:1", "guide:1 guide:2 | hunter:1 reporter:1 professor:1", OTHER)
    state.apply(TakeBack(1))
    assert state.expeditions[0] == cards("hunter:1 professor:1 guide:1")
    assert (state.hands[0], state.seat) == (cards("reporter:1 guide:2"), 1)


@pytest.mark.parametrize(("side", "mine"), [(LEFT, 1), (RIGHT, 0)])
def test_the_aeronaut_must_exchange_another_card_with_an_active_opponents(side, mine):
    others = ["reporter:2 | hunter:2 guide:2", "out", OTHER, "reporter:3 | aeronaut:3"]
    state = after("aeronaut:1", "aeronaut:1 guide:1 | hunter:1", *others, side=side)
    assert state.legal_moves == (
        SwapCards(mine, 1, 0),
        SwapCards(mine, 1, 1),
        SwapCards(mine, 4, 0),
    )


def test_the_aeronauts_two_cards_take_each_others_place():
    mine, theirs = "hunter:1 reporter:1", "professor:2 collector:2 adventurer:2"
    state = after("aeronaut:1", f"aeronaut:1 guide:1 | {mine}", f"{OTHER} | {theirs}")
    state.apply(SwapCards(0, 1, 1))
    assert state.expeditions == [
        cards("collector:2 reporter:1 aeronaut:1"),
        cards("professor:2 hunter:1 adventurer:2"),
    ]
    assert state.seat == 1


def test_the_aeronaut_can_make_a_row_repeat_a_character_and_outgrow_seven_cards():
    row = "reporter:1 adventurer:1 guide:1 professor:1 collector:1 hunter:1"
    state = after("aeronaut:1", f"aeronaut:1 reporter:2 | {row}", f"{OTHER} | guide:2")
    state.apply(SwapCards(0, 1, 0))
    state.apply(play("guide:ring"))
    state.apply(TakeBack(0))
    state.apply(play("reporter:2"))
    assert state.expeditions[0] == cards(
        "guide:2 adventurer:1 guide:1 professor:1 collector:1 hunter:1 aeronaut:1 reporter:2"
    )


def test_the_professor_draws_the_top_card():
    state = after("professor:1", "professor:1 guide:1", OTHER, deck="reporter:3 hunter:3")
    assert (state.hands[0], state.deck) == (cards("reporter:3 guide:1"), pile("hunter:3"))
    assert state.events[-1] == CardDrawn(0, card("reporter:3"))
    assert state.legal_moves == (BuryCard(card("reporter:3")), BuryCard(card("guide:1")))


@pytest.mark.parametrize(("buried", "kept"), [("guide:1", "reporter:3"), ("reporter:3", "guide:1")])
def test_the_professor_puts_any_card_under_the_deck(buried, kept):
    state = after("professor:1", "professor:1 guide:1", OTHER, deck="reporter:3 hunter:3")
    state.apply(BuryCard(card(buried)))
    assert list(state.deck) == cards(f"hunter:3 {buried}")
    assert (state.hands[0], state.seat) == (cards(kept), 1)


def test_the_professor_is_skipped_on_an_empty_deck_with_no_reshuffle():
    state = after("professor:1", "professor:1 guide:1", OTHER, deck="", discards="hunter:1")
    assert (state.deck, state.discards) == ((), pile("hunter:1"))
    assert (state.hands[0], state.seat) == (cards("guide:1"), 1)


def test_the_collector_must_give_any_card_to_an_active_opponent():
    state = after("collector:1", "collector:1 guide:1 hunter:1", OTHER, "out", "hunter:2")
    gifts = cards("guide:1 hunter:1")
    assert state.legal_moves == tuple(GiveCard(seat, gift) for seat in (1, 3) for gift in gifts)


def test_the_collectors_target_sees_the_gift_and_answers_out_of_turn_with_an_older_card():
    state = after("collector:1", "collector:1 hunter:1", "hunter:2", OTHER)
    state.apply(GiveCard(2, card("hunter:1")))
    assert (state.seat, state.turn_seat) == (2, 0)
    assert state.view(2).hand == pile(f"{OTHER} hunter:1")
    assert state.legal_moves == tuple(map(ReturnCard, cards(OTHER)))


def test_the_turn_passes_on_from_the_collector_and_not_from_her_target():
    state = after("collector:1", "collector:1 hunter:1", "hunter:2", OTHER)
    state.apply(GiveCard(2, card("hunter:1")))
    state.apply(ReturnCard(card("guide:ring")))
    assert state.hands == [cards("guide:ring"), cards("hunter:2"), cards("reporter:ring hunter:1")]
    assert state.seat == state.turn_seat == 1


def test_the_collector_may_get_the_twin_of_her_gift():
    state = after("collector:1", "collector:1 guide:map", "guide:map")
    state.apply(GiveCard(1, card("guide:map")))
    state.apply(ReturnCard(card("guide:map")))
    assert state.hands == [cards("guide:map"), cards("guide:map")]


@pytest.mark.parametrize("intimidated", [None, Character.GUIDE])
def test_the_hunter_must_name_one_of_the_other_six_even_the_intimidated_one(intimidated):
    state = after("hunter:1", "hunter:1 guide:1", OTHER, intimidated=intimidated)
    assert state.legal_moves == tuple(Intimidate(c) for c in Character if c != Character.HUNTER)


def test_intimidation_binds_everyone_the_hunter_included():
    state = after("hunter:1", "hunter:1 guide:1", OTHER)
    state.apply(Intimidate(Character.GUIDE))
    assert state.legal_moves == (play("reporter:ring"),)
    state.apply(play("reporter:ring"))
    assert state.events[-1] == Stuck(0, pile("guide:1"))


def test_the_next_hunters_effect_lifts_the_intimidation():
    state = after("hunter:1", "hunter:1 guide:1", OTHER, intimidated=Character.GUIDE)
    state.apply(Intimidate(Character.REPORTER))
    assert state.legal_moves == (play("guide:ring"),)


def test_a_hunter_played_as_the_last_card_lifts_nothing():
    state = after("hunter:1", "hunter:1", OTHER, intimidated=Character.GUIDE)
    state.apply(FaceThreat(Threat.TRAP))
    assert state.legal_moves == (play("reporter:ring"),)


def test_intimidation_outlasts_its_hunter():
    state = after("hunter:1", "hunter:1 hunter:2", f"{OTHER} professor:1")
    state.apply(Intimidate(Character.GUIDE))
    state.apply(play("reporter:ring"))
    state.apply(FaceThreat(Threat.TRAP))
    assert state.active == (1,)
    assert {move.card for move in state.legal_moves} == {card("professor:1")}


@pytest.mark.parametrize(
    ("played", "my_row", "their_row"),
    [("guide:1", "", "hunter:2"), ("aeronaut:1", "", "hunter:2"), ("aeronaut:1", "hunter:1", "")],
)
def test_an_effect_with_no_target_is_skipped(played, my_row, their_row):
    state = after(played, f"{played} reporter:1 | {my_row}", f"{OTHER} | {their_row}")
    assert (state.seat, state.events) == (1, [Moved(0, play(played))])


@pytest.mark.parametrize(
    ("played", "next_choice"),
    [
        ("reporter:1", PlayCard),
        ("adventurer:1", PlayCard),
        ("aeronaut:1", PlayCard),
        ("collector:1", PlayCard),
        ("guide:1", TakeBack),
        ("professor:1", BuryCard),
        ("hunter:1", Intimidate),
    ],
)
def test_the_last_active_player_skips_only_the_effects_that_need_an_opponent(played, next_choice):
    row = "guide:3" if played == "reporter:1" else "reporter:3"
    state = after(played, f"{played} hunter:2 | {row}", "out", "out")
    assert state.seat == 0
    assert {type(move) for move in state.legal_moves} == {next_choice}
