"""Who sees what, rule by rule. test_playouts.py checks the same over whole games."""

from dataclasses import replace

from positions import card, pile, play, position
from ryzykanci import (
    BuryCard,
    Card,
    CardDrawn,
    Character,
    FaceThreat,
    Fault,
    Forfeited,
    GiveCard,
    HandReceived,
    Moved,
    Player,
    ReturnCard,
    State,
    SwapHands,
    Threat,
    View,
)
from ryzykanci.rules.events import history_seen_by

HIDDEN = Card.HIDDEN


def last_seen(state, count):
    """The last events, by the seat that sees them."""
    return [history_seen_by(seat, state.events)[-count:] for seat in range(state.seat_count)]


def test_a_view_shows_the_table_and_only_your_own_hand_and_treasure():
    state = position(
        "reporter:1 reporter:2 | hunter:1 guide:1",
        "collector:1 | guide:2",
        "out",
        round=2,
        intimidated=Character.GUIDE,
        deck="hunter:2 hunter:3",
        discards="professor:1",
    )
    state.treasures = [pile("aeronaut:1"), pile("aeronaut:2 aeronaut:3"), ()]
    state.discarded_threats = (Threat.JAGUAR, Threat.NATIVE, Threat.STORM)
    assert state.view(1) == View(
        seat=1,
        round=2,
        turn_seat=0,
        hand=pile("collector:1"),
        treasure=pile("aeronaut:2 aeronaut:3"),
        players=(
            Player((card("hunter:1"), card("guide:1")), hand_size=2, treasure_size=1, active=True),
            Player(pile("guide:2"), hand_size=1, treasure_size=2, active=True),
            Player((), hand_size=0, treasure_size=0, active=False),
        ),
        threats=(Threat.TRAP, Threat.SANDSTORM),
        discarded_threats=(Threat.JAGUAR, Threat.NATIVE, Threat.STORM),
        discards=pile("professor:1"),
        deck_size=2,
        intimidated=Character.GUIDE,
    )
    assert (state.view(1).expedition, state.view(1).opponents) == (pile("guide:2"), (0,))


def test_a_deal_shows_your_own_hand_and_nothing_of_the_deck():
    (deal,) = State(3, 0).events
    hands = ((HIDDEN,) * 6, deal.hands[1], (HIDDEN,) * 6)
    assert history_seen_by(1, [deal]) == [replace(deal, hands=hands, deck=(HIDDEN,) * 45)]


def test_everyone_sees_a_stuck_hand_and_what_a_threat_took_and_spared():
    state = position("guide:2 | guide:1 hunter:1 reporter:1", "guide:3", "hunter:3")
    state.apply(FaceThreat(Threat.TRAP))
    assert last_seen(state, 3) == [state.events] * 3


def test_only_the_professor_sees_the_drawn_and_the_buried_card():
    state = position("professor:1 guide:1", "guide:2", deck="hunter:1")
    state.apply(play("professor:1"))
    state.apply(BuryCard(card("guide:1")))
    assert last_seen(state, 2) == [
        [CardDrawn(0, card("hunter:1")), Moved(0, BuryCard(card("guide:1")))],
        [CardDrawn(0, HIDDEN), Moved(0, BuryCard(HIDDEN))],
    ]


def test_an_exchanged_hand_is_shown_only_to_its_receiver():
    state = position("adventurer:1 guide:1", "guide:2", "hunter:1 hunter:2")
    state.apply(play("adventurer:1"))
    state.apply(SwapHands(2))
    move = Moved(0, SwapHands(2))
    assert last_seen(state, 3) == [
        [move, HandReceived(0, pile("hunter:1 hunter:2")), HandReceived(2, (HIDDEN,))],
        [move, HandReceived(0, (HIDDEN, HIDDEN)), HandReceived(2, (HIDDEN,))],
        [move, HandReceived(0, (HIDDEN, HIDDEN)), HandReceived(2, pile("guide:1"))],
    ]


def test_only_the_two_involved_see_the_collectors_cards_even_across_a_forfeit():
    state = position("collector:1 guide:1", "guide:2", "hunter:1")
    state.apply(play("collector:1"))
    state.apply(gift := GiveCard(2, card("guide:1")))
    state.forfeit(1, Fault.CRASH)
    state.apply(answer := ReturnCard(card("hunter:1")))
    forfeit = Forfeited(1, Fault.CRASH)
    involved = [Moved(0, gift), forfeit, Moved(2, answer)]
    bystander = [Moved(0, GiveCard(2, HIDDEN)), forfeit, Moved(2, ReturnCard(HIDDEN))]
    assert last_seen(state, 3) == [involved, bystander, involved]


def test_no_seat_sees_a_note_or_the_detail_of_a_forfeit():
    events = [Moved(0, play("guide:1"), "I hold a map"), Forfeited(0, Fault.ERROR, "KeyError: map")]
    seen = [Moved(0, play("guide:1")), Forfeited(0, Fault.ERROR)]
    assert history_seen_by(0, events) == history_seen_by(1, events) == seen
