import pickle
from random import Random

import pytest

from mirrors import chances, uncounted
from ryzykanci import (
    Card,
    FaceThreat,
    IllegalMove,
    Knowledge,
    PlayCard,
    Side,
    State,
    SwapHands,
    TakeBack,
    Threat,
)
from ryzykanci.decoding import decode_event, decode_move, decode_view
from ryzykanci.rules.cards import STANDARD_DECK
from ryzykanci.simulator import FEATURES, SIMPLE, Worlds
from simulators import (
    SIZES,
    check_shares,
    could_be,
    custom_deck,
    decisions,
    vector_games,
    vector_steps,
)

NAMES = "round seat turn_seat intimidated active threats deck discards hands expeditions treasures"


def tables(worlds):
    """Each world in the form of `table`."""
    columns = [worlds.array(name).tolist() for name in NAMES.split()]
    for *head, active, threats, deck, discards, hands, rows, treasures, moves in zip(
        *columns, worlds.legal_moves(), strict=True
    ):
        yield [
            *head,
            [seat for seat, is_active in enumerate(active) if is_active],
            [threat for threat in Threat if threats[threat - 1]],
            list(filter(None, deck)),
            uncounted(discards),
            list(map(uncounted, hands)),
            [list(filter(None, row)) for row in rows],
            list(map(uncounted, treasures)),
            moves,
        ]


def table(state):
    return [
        state.round,
        state.seat,
        state.turn_seat,
        state.intimidated or 0,
        *map(list, (state.active, state.threats, state.deck, state.discards)),
        state.hands,
        state.expeditions,
        list(map(list, state.treasures)),
        state.legal_moves,
    ]


@pytest.mark.parametrize("games", SIZES)
@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_fresh_games_agree_with_the_python_rules_step_by_step(seat_count, games):
    count, random = games // 20, Random(seat_count)
    for seed, cards in enumerate([*[STANDARD_DECK] * 4, custom_deck(random)], 10 * seat_count):
        worlds = Worlds.deal(count, seat_count, seed, cards)
        states = [State(seat_count, c, cards) for c in chances(Random(seed).randbytes(8 * count))]
        while not all(state.is_over for state in states):
            moves = [random.choice(state.legal_moves or [None]) for state in states]
            worlds.apply(moves)
            for state, move in zip(states, moves, strict=True):
                if move:
                    state.apply(move)
            assert list(tables(worlds)) == list(map(table, states))
        results = [state.result() for state in states]
        assert worlds.array("scores").tolist() == [[s.score for s in r.seats] for r in results]
        assert worlds.array("places").tolist() == [[s.place for s in r.seats] for r in results]
        winners = [[seat == r.winner for seat in range(seat_count)] for r in results]
        assert worlds.array("win").tolist() == winners


@pytest.mark.parametrize("step", [5, pytest.param(1, marks=pytest.mark.long)])
def test_each_position_of_the_vectors_is_loaded_and_played_on(step):
    for seat_count, chance, moves in list(vector_games())[::step]:
        state = State(seat_count, chance)
        for move in moves:
            worlds, mirror = Worlds.of([state], seed=1), state.copy()
            assert list(tables(worlds)) == [table(state)]
            [mirror.chance] = chances(Random(1).randbytes(8))
            for game in worlds, mirror, state:
                game.apply(move)
            assert list(tables(worlds)) == [table(mirror)]


@pytest.mark.parametrize("samples", SIZES)
def test_samples_lie_as_the_vectors_say(samples):
    for vector, step, message, count in vector_steps(samples):
        if message.HasField("start"):
            knowledge = Knowledge(list(map(Card, vector["cards"])))
        knowledge.observe(map(decode_event, message.events))
        view, moves = decode_view(message.view), list(map(decode_move, message.legal_moves))
        worlds = Worlds.sample(knowledge, view, moves, count, Random(1))
        check_shares(step, vector["cards"], [(t[8], t[6]) for t in tables(worlds)])
        python = (knowledge.sample(view, moves, Random(seed)) for seed in range(count))
        check_shares(step, vector["cards"], [(world.hands, world.deck) for world in python])


@pytest.mark.parametrize("remembers", [True, False])
def test_a_sample_gives_back_the_view_and_the_moves(remembers):
    for seed in range(20):
        for state, _, knowledge in decisions(seed):
            memory = knowledge if remembers else Knowledge(knowledge._cards)
            view = state.view(state.seat)
            for world in tables(Worlds.sample(memory, view, state.legal_moves, 2, Random(seed))):
                copy = state.copy()
                copy.deck, copy.hands = world[6], world[8]
                copy.treasures = list(map(tuple, world[10]))
                assert table(copy) == world and copy.view(state.seat) == view
                assert copy.treasures == state.treasures or not remembers
                if remembers and seed < 4:
                    could_be(knowledge, copy.hands, copy.deck)


def test_copies_have_the_same_luck_and_lives_of_their_own():
    worlds = Worlds.deal(600, 3, seed=1)
    copy, picked = pickle.loads(pickle.dumps(worlds.copy())), worlds.select([599, 7, 7])
    worlds.play_out("random")
    assert set(copy.array("round")) == {1} and set(worlds.array("move_count")) == {0}
    copy.play_out("random", last_round=1)
    assert set(copy.array("round")) == {2}
    for games in copy, picked:
        games.play_out("random")
    ends = list(tables(worlds))
    assert list(tables(copy)) == ends and list(tables(picked)) == [ends[599], ends[7], ends[7]]
    assert worlds.features().tolist() == []


@pytest.mark.parametrize("detailed", [False, True])
def test_a_policy_makes_the_move_whose_features_weigh_most(detailed):
    random = Random(1)
    policy = {name: random.uniform(-1, 1) for name in FEATURES} if detailed else SIMPLE
    weights, worlds = [policy.get(name, 0) for name in FEATURES], Worlds.deal(6, 4)
    whole, used = worlds.copy(), set()
    while any(worlds.array("move_count")):
        rows, before, after = iter(worlds.features().tolist()), worlds.copy(), []
        worlds.step(policy)
        for index, (moves, made) in enumerate(
            zip(before.legal_moves(), tables(worlds), strict=True)
        ):
            if moves:
                amounts = [next(rows) for _ in moves]
                sums = [sum(a * w for a, w in zip(row, weights, strict=True)) for row in amounts]
                after = before.select([index] * len(moves))
                after.apply(range(len(moves)))
                fitting = [s for s, t in zip(sums, tables(after), strict=True) if t == made]
                assert max(fitting) == pytest.approx(max(sums), abs=1e-3)
                used |= {
                    name for row in amounts for name, a in zip(FEATURES, row, strict=True) if a
                }
    whole.play_out(policy)
    assert list(tables(whole)) == list(tables(worlds)) and len(used) > len(FEATURES) / 2


def test_features_do_not_depend_on_hidden_cards():
    for state, _, knowledge in decisions(2):
        worlds = Worlds.sample(knowledge, state.view(state.seat), state.legal_moves, 5, Random(0))
        assert worlds.features().tolist() == Worlds.of([state]).features().tolist() * 5


@pytest.mark.parametrize(
    "move",
    [SwapHands(1), SwapHands(-1), TakeBack(2**40), PlayCard(Card.HIDDEN, Side.LEFT), 99, -1],
)
def test_an_illegal_move_changes_no_world(move):
    worlds = Worlds.deal(600, 2)
    before = list(tables(worlds))
    with pytest.raises(IllegalMove, match=r"cannot|move"):
        worlds.apply([0] * 599 + [move])
    assert list(tables(worlds)) == before


def test_bad_arguments_are_named():
    worlds, hidden = Worlds.deal(2, 2), State(2, 0)
    hidden.hands[1][0] = Card.HIDDEN
    for call, words in [
        (lambda: Worlds.deal(10**12, 2), "number of worlds must be from 1 to 100,000"),
        (lambda: Worlds.deal(1.5, 2), "must be a whole number"),
        (lambda: Worlds.deal(1, 6), "seat_count must be from 2 to 5"),
        (lambda: Worlds.deal(1, 2, cards=STANDARD_DECK[1:]), "has 8 cards"),
        (lambda: Worlds.of([]), "number of worlds"),
        (lambda: Worlds.of([State(2, 0), State(3, 0)]), "same number of seats"),
        (lambda: Worlds.of([hidden]), "hidden card"),
        (lambda: Worlds(), "Worlds.deal"),
        (lambda: worlds.select([2]), "index must be from 0 to 1"),
        (lambda: worlds.apply([0]), "2 worlds, and 1 moves"),
        (lambda: worlds.apply(["left", 0]), "whole number"),
        (lambda: worlds.apply(FaceThreat(Threat.TRAP)), "cannot face the Trap"),
        (lambda: worlds.play_out(last_round=4), "last_round must be from 1 to 3"),
        (lambda: worlds.array("hand"), "There are: round"),
    ]:
        with pytest.raises((TypeError, ValueError), match=words):
            call()
