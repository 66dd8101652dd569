from random import Random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import VectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

from mirrors import chances
from ryzykanci import IllegalMove, State
from ryzykanci.environment import env, vector_env
from ryzykanci.rules.cards import STANDARD_DECK
from simulators import custom_deck


def any_legal(observed, random):
    mask = observed["action_mask"]
    return (random.random(mask.shape) * mask).argmax(axis=1)


def mirror(seat_count, chance, cards):
    game = env(seat_count, cards)
    game.reset()
    game.unwrapped.game = State(seat_count, chance, cards)
    game.unwrapped._advance()
    return game


def same(observed, expected):
    return all(np.array_equal(observed[name], expected[name]) for name in expected)


@pytest.mark.parametrize("count", [4, pytest.param(16, marks=pytest.mark.long)])
@pytest.mark.parametrize("deck", ["standard", "custom"])
@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_it_shows_and_rewards_just_what_env_does(seat_count, deck, count):
    cards = STANDARD_DECK if deck == "standard" else custom_deck(Random(seat_count))
    random, ended = np.random.default_rng(0), 0
    games = vector_env(count, seat_count, cards=cards)
    observed, info = games.reset(seed=seat_count)
    lucks = chances(seeding.np_random(seat_count)[0].bytes(8 * count))
    mirrors = [mirror(seat_count, luck, cards) for luck in lucks]
    while ended < count * (2.5 if deck == "standard" else 0.75):
        assert observed in games.observation_space
        for index, game in enumerate(mirrors):
            expected, _, _, _, about = game.last()
            assert same({name: rows[index] for name, rows in observed.items()}, expected)
            assert game.agent_selection == f"player_{info['seat'][index]}"
            assert about["score"] == info["score"][index]
        actions = any_legal(observed, random)
        observed, rewards, over, cut, info = games.step(actions)
        for index, game in enumerate(mirrors):
            mover = game.agent_selection
            game.step(actions[index])
            assert (rewards[index], over[index]) == (game.rewards[mover], game.terminations[mover])
            if over[index]:
                final = info["final_info"]
                assert same(info["final_obs"][index], game.observe(mover))
                assert final["rewards"][index].tolist() == list(game.rewards.values())
                assert final["scores"][index].tolist() == [i["score"] for i in game.infos.values()]
                mirrors[index], ended = mirror(seat_count, lucks[index], cards), ended + 1
        assert not cut.any()


@pytest.mark.parametrize(("opponents", "low", "high"), [("random", 0.2, 0.3), ("simple", 0, 0.08)])
def test_against_opponents_a_random_player_keeps_its_seat_and_wins_its_share(opponents, low, high):
    games, random, results = vector_env(200, 4, opponents), np.random.default_rng(0), []
    observed, info = games.reset(seed=1)
    assert set(info["seat"]) == {0, 1, 2, 3}
    while len(results) < 1500:
        seats = info["seat"]
        assert observed["action_mask"].sum(axis=1).min() > 1
        observed, rewards, over, _, info = games.step(any_legal(observed, random))
        assert (info["seat"] == seats)[~over].all() and not rewards[~over].any()
        results += list(rewards[over] == 1)
    assert low < np.mean(results) < high


def test_gymnasiums_wrappers_accept_it():
    games, random = vector_env(4, 2), np.random.default_rng(0)
    assert isinstance(games, VectorEnv)
    games = DictInfoToList(RecordEpisodeStatistics(games))
    observed, infos = games.reset(seed=1)
    while not any("episode" in info for info in infos):
        observed, _, _, _, infos = games.step(any_legal(observed, random))
    [last, *_] = [info for info in infos if "episode" in info]
    assert last["episode"]["l"] > 30 and len(last["final_info"]["rewards"]) == 2
    games.close()


def test_a_seed_repeats_and_environments_and_answers_are_independent():
    one, other = vector_env(8, 3), vector_env(8, 3)
    first, kept = one.reset(seed=1)[0], other.reset(seed=1)[0]
    one.step(first["action_mask"].argmax(axis=1))
    assert same(first, kept) and not same(one.reset()[0], kept)
    assert same(one.reset(seed=1)[0], kept)


def test_reset_takes_a_numpy_seed_as_env_does_and_refuses_to_reset_only_some_games():
    games = vector_env(2, 3)
    assert same(games.reset(seed=np.int64(1))[0], games.reset(seed=1)[0])
    with pytest.raises(ValueError, match="no reset_mask"):
        games.reset(options={"reset_mask": np.array([True, False])})


def test_a_bad_step_changes_nothing():
    games, twin = vector_env(3, 2), vector_env(3, 2)
    with pytest.raises(ResetNeeded):
        games.step([0, 0, 0])
    twin.reset(seed=1)
    legal = games.reset(seed=1)[0]["action_mask"].argmax(axis=1).tolist()
    for last, words in (1067, "1067 is not legal in game 2"), (-1, "from 0"), (2**32, "from 0"):
        with pytest.raises(IllegalMove, match=words):
            games.step([*legal[:2], last])
    for actions in legal[:2], [float(action) for action in legal], None:
        with pytest.raises(ValueError, match="must be 3 whole numbers"):
            games.step(actions)
    assert same(games.step(legal)[0], twin.step(legal)[0])
    for arguments, words in [
        ((0, 4), "games"),
        ((1, 6), "seat_count"),
        ((1, 4, "greedy"), "simple"),
    ]:
        with pytest.raises(ValueError, match=words):
            vector_env(*arguments)
