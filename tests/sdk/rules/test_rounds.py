from collections import Counter

import pytest

from positions import SEAT_COUNTS, all_cards, cards, pile, play, playout, position, random_game
from ryzykanci import Character, FaceThreat, RoundStarted, State, Stuck, Threat
from ryzykanci.rules.cards import STANDARD_DECK


def starts(state):
    return [event for event in state.events if isinstance(event, RoundStarted)]


def next_round(seat_count, last=0, **table):
    """The game just after seat `last` has ended a round, banking its one card."""
    seats = ["hunter:3" if seat == last else "out" for seat in range(seat_count)]
    state = position(*seats, turn=last, **table)
    state.apply(play("hunter:3"))
    state.apply(FaceThreat(Threat.TRAP))
    return state


def some_cards(start, stop):
    """Different cards, none of them an Artifact Hunter."""
    characters = ["reporter", "adventurer", "guide", "aeronaut", "professor", "collector"]
    symbols = ["1", "2", "3", "ankh", "chalice", "ring", "statuette", "map"]
    return " ".join([f"{c}:{s}" for c in characters for s in symbols][start:stop])


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_a_game_has_three_rounds(seat_count):
    assert [start.round for start in starts(random_game(seat_count, 1))] == [1, 2, 3]


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_a_round_opens_one_threat_for_each_player(seat_count):
    for start in starts(random_game(seat_count, 1)):
        assert len(set(start.threats)) == len(start.threats) == seat_count


@pytest.mark.parametrize("seat_count", [2, 3, 4])
def test_no_threat_returns_while_the_threat_deck_lasts(seat_count):
    state = random_game(seat_count, 2)
    first, second, third = (start.threats for start in starts(state))
    assert len({*first, *second, *third}) == 3 * seat_count
    assert state.discarded_threats == tuple(sorted(first + second))


def test_five_players_open_the_last_two_threats_and_three_reshuffled_ones():
    returned = Counter()
    for seed in range(20):
        state = random_game(5, seed)
        first, second, third = (set(start.threats) for start in starts(state))
        assert len(set(Threat) - first - second) == 2
        assert first | second | third == set(Threat)
        assert state.discarded_threats == ()
        returned.update(first=len(third & first), second=len(third & second))
    assert returned["first"] and returned["second"]


@pytest.mark.parametrize(("seat_count", "size"), [(2, 9), (3, 6), (4, 6), (5, 6)])
def test_each_player_is_dealt_six_cards_or_nine_with_two(seat_count, size):
    state = State(seat_count, 0)
    assert [len(hand) for hand in state.hands] == [size] * seat_count
    assert len(state.deck) == 63 - size * seat_count
    assert not starts(state)[0].reshuffled


def test_cards_are_dealt_one_at_a_time_clockwise_from_the_first_player():
    deck = cards(some_cards(0, 20))
    state = next_round(3, last=1, deck=some_cards(0, 20))
    assert state.hands == [deck[1:18:3], deck[2:18:3], deck[0:18:3]]
    assert state.deck == tuple(deck[18:])


def test_a_deck_that_is_just_big_enough_is_not_reshuffled():
    state = next_round(3, deck=some_cards(0, 18), discards="hunter:1")
    assert (state.deck, state.discards) == ((), pile("hunter:1"))
    assert not starts(state)[0].reshuffled


def test_discards_are_shuffled_and_go_under_a_deck_that_is_too_small():
    deck, discards = cards(some_cards(0, 17)), cards(some_cards(17, 40))
    state = next_round(3, last=2, deck=some_cards(0, 17), discards=some_cards(17, 40))
    assert state.hands[:2] == [deck[0::3], deck[1::3]]
    assert state.hands[2][:5] == deck[2::3]
    under = [state.hands[2][5], *state.deck]
    assert sorted(under) == discards != under
    assert state.discards == ()
    assert starts(state)[0].reshuffled


@pytest.mark.parametrize(
    ("left", "each", "undealt"),
    [(30, 6, 0), (29, 5, 4), (25, 5, 0), (7, 1, 2), (4, 0, 4), (3, 0, 3)],
)
def test_a_short_deal_gives_everyone_the_same_number(left, each, undealt):
    state = next_round(5, round=2, deck=some_cards(0, 3), discards=some_cards(3, left))
    assert [len(hand) for hand in state.hands] == [each] * 5
    assert len(state.deck) == undealt
    assert all_cards(state) == Counter(STANDARD_DECK)


def test_a_deal_of_no_cards_leaves_everyone_stuck_in_turn():
    state = next_round(5, round=2, deck=some_cards(0, 3), discards="")
    for seat in (1, 2, 3, 4, 0):
        assert state.events[-1] == Stuck(seat, ())
        state.apply(state.legal_moves[0])
    assert state.is_over


def test_a_round_starts_with_everyone_active_and_nobody_intimidated():
    state = next_round(3, intimidated=Character.GUIDE)
    assert (state.round, state.active, state.intimidated) == (2, (0, 1, 2), None)
    assert state.expeditions == [[], [], []]


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_seat_0_starts_the_first_round(seat_count):
    assert {State(seat_count, seed).seat for seed in range(10)} == {0}


@pytest.mark.parametrize(("last", "first"), [(0, 1), (2, 3), (3, 0)])
def test_a_later_round_is_started_by_the_seat_after_the_last_to_face_a_threat(last, first):
    state = next_round(4, last)
    assert state.seat == starts(state)[0].first_seat == first


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_a_round_ends_when_everyone_has_faced_a_threat(seat_count):
    faced = {1: [], 2: [], 3: []}
    for state in playout(State(seat_count, 3)):
        if not state.is_over and isinstance(state.legal_moves[0], FaceThreat):
            faced[state.round].append(state.seat)
    assert [sorted(seats) for seats in faced.values()] == [list(range(seat_count))] * 3


def test_the_seed_decides_the_game():
    assert random_game(3, 7).events == random_game(3, 7).events
    assert len({State(3, seed).deck for seed in (0, 1, -1, 2**64, 2**1000)}) == 5
