"""The fast simulator answers, or says which argument is wrong. It never traps or loses a game."""

from contextlib import contextmanager
from dataclasses import fields, replace
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzing import fuzz, timeout
from ryzykanci import (
    Card,
    Character,
    Knowledge,
    Player,
    State,
    SwapCards,
    SwapHands,
    Symbol,
    TakeBack,
    Threat,
)
from ryzykanci.learning import ACTIONS
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.simulator import FEATURES, Worlds
from ryzykanci.simulator.evaluation import evaluate

pytestmark = timeout

ODD = [None, True, -1, 0, 7, 200, 2**31, 2**32, -(2**70), 1.5, float("nan"), "", "1", b"1", (), {}]
ODD += [[None], [[1]], object(), np.int8(2), np.array([1, 2]), Card.HIDDEN]
odd = st.sampled_from(ODD)
weights = st.floats() | st.sampled_from([9e29, -9e29, 10**400, Fraction(1, 3), np.float32(1)]) | odd
policies = st.sampled_from(["simple", "random"]) | st.dictionaries(
    st.sampled_from(FEATURES), st.floats(-9e29, 9e29), max_size=3
)
odd_policies = odd | st.dictionaries(st.sampled_from([*FEATURES, 1, None]), weights, max_size=2)
any_move = st.sampled_from(ACTIONS) | st.sampled_from(
    [SwapHands(4), SwapHands(64), TakeBack(2**32 - 1), SwapCards(0, 2**31, 0), TakeBack(-1)]
)
cards = st.sampled_from(list(Card))
decks = st.just(STANDARD_DECK) | st.sampled_from(list(Symbol)).map(
    lambda symbol: [Card.of(character, symbol) for character in Character] * 9
)
odd_decks = odd | st.lists(cards | odd, max_size=2).map(lambda more: [*STANDARD_DECK[1:], *more])


def usually(right, wrong=odd):
    return st.integers(0, 5).flatmap(lambda lot: wrong if lot == 5 else right)


@cache
def positions(seat_count):
    state, random, found = State(seat_count, 1), Random(1), []
    while not state.is_over:
        found.append(state.copy())
        state.apply(random.choice(state.legal_moves))
    return [*found, state]


states = st.integers(2, 5).flatmap(
    lambda seats: st.sampled_from(range(len(positions(seats)))).map(
        lambda index: positions(seats)[index].copy()
    )
)


@st.composite
def changed(draw, value):
    """As a unit test might set up a table: mostly with the right types, but against the rules."""
    if not isinstance(value, Player) and draw(st.integers(0, 9)) == 9:
        return draw(odd)
    if isinstance(value, list | tuple):
        items, at = list(value), draw(st.integers(0, max(0, len(value) - 1)))
        if not items:
            return type(value)([draw(cards | st.sampled_from(list(Threat)) | st.integers(0, 5))])
        new = draw(
            st.just([])
            | st.just(items[at : at + 1] * 2)
            | st.just(items[at : at + 1] * 40)
            | changed(items[at]).map(lambda item: [item])
        )
        return type(value)(draw(st.sampled_from([items[:at] + new + items[at + 1 :], new])))
    if isinstance(value, Card | Threat | Character):
        return draw(st.sampled_from(list(type(value))))
    if value is None or isinstance(value, int):
        return draw(st.integers(0, 8))
    if any(type(value) is type(move) for move in ACTIONS):
        return draw(any_move)
    name = draw(st.sampled_from([field.name for field in fields(value)]))
    return replace(value, **{name: draw(changed(getattr(value, name)))})


@st.composite
def made_up_states(draw):
    state = draw(states)
    names = st.sampled_from(sorted(set(State.__slots__) - {"chance", "events"}))
    for name in draw(st.lists(names, max_size=2, unique=True)):
        setattr(state, name, draw(changed(getattr(state, name))))
    return state


def known_scores():
    worlds = Worlds.deal(2, 3)
    worlds.play_out()
    return worlds.array("scores").tolist()


SCORES = known_scores()


@contextmanager
def answer_or_error():
    try:
        yield
    except (TypeError, ValueError) as error:
        assert len(str(error)) > 10
    assert known_scores() == SCORES


def table(worlds):
    return [worlds.array(name).tolist() for name in ("hands", "expeditions", "deck", "seat")]


def check_playable(worlds, policy):
    assert len(worlds.features()) == sum(map(len, worlds.legal_moves()))
    worlds.play_out(policy)
    assert not any(worlds.array("move_count"))
    assert all(0 <= chance <= 1 for row in worlds.array("win").tolist() for chance in row)


@fuzz(50)
@given(
    state=states, data=st.data(), policy=usually(policies, odd_policies), remembers=st.booleans()
)
def test_evaluating_and_sampling(state, data, policy, remembers):
    knowledge, view = Knowledge(), state.view(state.seat)
    if remembers:
        knowledge.observe(state.history(state.seat))
    view = data.draw(st.just(view) | changed(view))
    moves = data.draw(usually(st.just(state.legal_moves), changed(state.legal_moves)))
    count = data.draw(usually(st.integers(1, 3), odd.filter(lambda n: type(n) is not int or n < 9)))
    with answer_or_error():
        estimates = evaluate(knowledge, view, moves, count, policy, Random(1))
        assert len(estimates) == len(moves)
        assert all(0 <= estimate.win <= 1 and abs(estimate.lead) < 999 for estimate in estimates)
    with answer_or_error():
        check_playable(Worlds.sample(knowledge, view, moves, count, Random(1)), policy)


@pytest.mark.parametrize("players", [[None], [[1]], "1", np.array([1, 2])])
def test_a_view_whose_players_are_something_else(players):
    state = State(2, 1)
    view = replace(state.view(state.seat), players=players)
    with pytest.raises(TypeError, match="one of this view's players is not a Player"):
        evaluate(Knowledge(), view, state.legal_moves, 1, "simple", Random(1))
    with pytest.raises(TypeError, match="one of this view's players is not a Player"):
        Worlds.sample(Knowledge(), view, state.legal_moves, 1, Random(1))


@fuzz(50)
@given(states=usually(st.lists(made_up_states(), min_size=1, max_size=1)), policy=policies)
def test_made_up_tables(states, policy):
    with answer_or_error():
        check_playable(Worlds.of(states), policy)


@pytest.mark.parametrize(
    ("name", "value"),
    [("seat", 2**32), ("active", (0, 40)), ("intimidated", 8), ("threats", (13,)), ("deck", (1,))],
)
def test_tables_that_once_crashed_it(name, value):
    setattr(state := State(2, 1), name, value)
    with pytest.raises(ValueError):
        Worlds.of([state])


def test_a_numpy_number_of_seats():
    assert Worlds.deal(1, np.int8(2)).array("scores").shape == (1, 2)


entries = st.none() | st.integers(0, 3) | any_move | odd
calls = st.one_of(
    st.tuples(st.just("apply"), entries | st.lists(entries, min_size=2, max_size=2)),
    st.tuples(st.just("step"), usually(policies, odd_policies)),
    st.tuples(st.just("play_out"), usually(policies, odd_policies), usually(st.integers(1, 3))),
    st.tuples(st.just("select"), usually(st.lists(usually(st.integers(0, 2)), max_size=3))),
    st.tuples(st.just("array"), usually(st.sampled_from(["places", "moves", "active"]))),
)


@fuzz(50)
@given(
    arguments=st.tuples(
        usually(st.just(2)),
        usually(st.integers(2, 5)),
        usually(st.just(1)),
        usually(decks, odd_decks),
    ),
    calls=st.lists(calls, max_size=5),
)
def test_a_call_that_fails_changes_no_world(arguments, calls):
    worlds = Worlds.deal(2, 2)
    with answer_or_error():
        worlds = Worlds.deal(*arguments)
    for name, *given_to_it in calls:
        before = table(worlds)
        try:
            getattr(worlds, name)(*given_to_it)
        except (TypeError, ValueError):
            assert table(worlds) == before
    check_playable(worlds, "simple")


@fuzz(25)
@given(
    arguments=st.tuples(
        usually(st.just(2)),
        usually(st.integers(2, 5)),
        st.none() | usually(policies, odd_policies),
        usually(decks, odd_decks),
    ),
    seed=usually(st.integers(0, 2**130)),
    wrong=st.lists(odd | st.lists(st.integers(-1, 1100) | odd, min_size=2, max_size=2), max_size=3),
)
def test_a_vector_environment_goes_on_as_if_no_wrong_step_was_tried(arguments, seed, wrong):
    vector_env = pytest.importorskip("ryzykanci.environment").vector_env
    observed = None
    with answer_or_error():
        games, twin = vector_env(*arguments), vector_env(*arguments)
        observed = games.reset(seed=seed)[0]
    if observed is None:
        return
    twin.reset(seed=seed)
    for actions in wrong:
        with answer_or_error():
            observed = games.step(actions)[0]
            twin.step(actions)
        legal = observed["action_mask"].argmax(axis=1)
        observed = games.step(legal)[0]
        assert observed in games.observation_space
        if seed is not None:
            assert np.array_equal(observed["observation"], twin.step(legal)[0]["observation"])
