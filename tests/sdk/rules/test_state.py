"""What a caller of State can rely on, beyond the rules."""

import copy
import pickle

import pytest

from positions import SEAT_COUNTS, finish, play, playout, position, random_game, snapshot
from ryzykanci import FaceThreat, Fault, IllegalMove, Side, State, TakeBack, Threat


@pytest.mark.parametrize("seat_count", SEAT_COUNTS)
def test_legal_moves_are_sorted_distinct_and_of_one_kind(seat_count):
    for seed in range(10):
        for state in playout(State(seat_count, seed), seed):
            fields = [tuple(vars(move).values()) for move in state.legal_moves]
            assert fields == sorted(set(fields))
            assert len({type(move) for move in state.legal_moves}) <= 1


@pytest.mark.parametrize(
    "move",
    [
        play("hunter:3"),
        play("guide:2"),
        TakeBack(0),
        FaceThreat(Threat.TRAP),
    ],
    ids=["not in hand", "already in the row", "another kind", "too early"],
)
def test_an_illegal_move_is_refused_by_name(move):
    state = position("reporter:1 guide:2 | guide:1", "hunter:3")
    with pytest.raises(IllegalMove, match=f"cannot {move}: seat 0 may not do that now"):
        state.apply(move)


def test_an_illegal_move_changes_nothing_at_any_choice():
    moves = {move for state in playout(State(3, 1), 1) for move in state.legal_moves}
    for state in playout(State(3, 1), 1):
        before = snapshot(state)
        for move in moves - set(state.legal_moves):
            with pytest.raises(IllegalMove):
                state.apply(move)
        assert snapshot(state) == before


@pytest.mark.parametrize("junk", [None, 0, "play", [play("guide:1", Side.LEFT)]])
def test_something_that_is_not_a_move_is_another_error(junk):
    with pytest.raises(TypeError, match="is not a move"):
        State(2, 0).apply(junk)


def test_a_finished_game_takes_no_move_and_no_forfeit():
    state = random_game(2, 0)
    with pytest.raises(IllegalMove, match="the game is over"):
        state.apply(TakeBack(0))
    with pytest.raises(IllegalMove, match="no game to forfeit"):
        state.forfeit(0, Fault.CRASH)


@pytest.mark.parametrize("seat", [-1, 0, 2])
def test_only_a_seat_that_is_still_playing_can_forfeit(seat):
    state = State(2, 0)
    state.forfeit(0, Fault.CRASH)
    before = snapshot(state)
    with pytest.raises(IllegalMove, match="no game to forfeit"):
        state.forfeit(seat, Fault.TIMEOUT)
    assert snapshot(state) == before


@pytest.mark.parametrize("duplicate", [State.copy, copy.copy])
def test_a_copy_taken_at_any_choice_is_equal_and_independent(duplicate):
    kinds = set()
    for state in playout(State(4, 1), 1):
        before, twin = snapshot(state), duplicate(state)
        assert snapshot(twin) == before
        if not twin.is_over:
            kinds.add(type(twin.legal_moves[0]))
            twin.forfeit(0, Fault.CRASH)
        finish(twin)
        assert snapshot(state) == before
    assert len(kinds) == 9


@pytest.mark.parametrize(
    "duplicate", [State.copy, copy.deepcopy, lambda state: pickle.loads(pickle.dumps(state))]
)
def test_a_copy_has_the_same_luck_ahead_of_it(duplicate):
    state = State(5, 2)
    twin = duplicate(state)
    assert snapshot(finish(twin)) == snapshot(finish(state))


def test_a_view_does_not_follow_the_game():
    state = State(3, 0)
    view = state.view(0)
    finish(state)
    assert view == State(3, 0).view(0)
