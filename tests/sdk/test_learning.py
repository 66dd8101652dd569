import shutil
import subprocess
import sys
import zlib
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from helpers import PATIENT, ROOT, ryzykanci, summary
from ryzykanci import (
    BuryCard,
    Card,
    IllegalMove,
    Knowledge,
    Moved,
    State,
    SwapHands,
    TakeBack,
    score,
)
from ryzykanci.environment import env
from ryzykanci.learning import ACTIONS, FIELDS, OBSERVATION_SIZE, decode, encode
from ryzykanci_referee.replays.files import read_replay
from simulators import Swapped

CARDS = [card for card in Card if card]


def encoded(state, seat):
    knowledge = Knowledge()
    knowledge.observe(state.history(seat))
    return encode(state.view(seat), state.legal_moves, knowledge)


# It warns of any observation that is a dictionary, which is how a mask is given.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_pettingzoo_accepts_it(seat_count):
    api_test(env(seat_count), num_cycles=200)
    seed_test(lambda: env(seat_count), num_cycles=200)


@pytest.mark.parametrize("seat_count", [2, 3, 4, 5])
def test_masks_are_the_legal_moves_and_the_winner_is_rewarded(seat_count):
    game, random, rewards = env(seat_count, render_mode="ansi"), Random(0), {}
    game.reset(seed=seat_count)
    state = game.unwrapped.game
    for agent in game.agent_iter():
        observed, rewards[agent], over, _, info = game.last()
        assert info == {"score": score(state.treasures[int(agent[-1])])}
        legal = np.flatnonzero(observed["action_mask"])
        moves = {decode(action, state.view(state.seat), state.legal_moves) for action in legal}
        assert moves == set(state.legal_moves) and (over or len(moves) > 1)
        game.step(None if over else random.choice(legal))
    assert rewards[f"player_{state.result().winner}"] == 1
    assert sum(rewards.values()) == pytest.approx(0)
    assert "wins; scores" in game.render()


def test_an_illegal_action_changes_nothing():
    game = env(2)
    game.reset(seed=0)
    before = game.last()[0]["observation"].tolist()
    for action in (-1, len(ACTIONS) - 1, len(ACTIONS)):
        with pytest.raises(IllegalMove, match="whose mask is 1"):
            game.step(action)
    assert game.last()[0]["observation"].tolist() == before


def test_seats_count_from_the_observer():
    moves = [SwapHands(0), SwapHands(1), SwapHands(3)]
    assert decode(ACTIONS.index(SwapHands(3)), State(4, 0).view(2), moves) == SwapHands(1)


def test_a_position_past_the_twelfth_has_no_action():
    state, knowledge = State(2, 0), Knowledge()
    knowledge.observe(state.history(0))
    assert sum(encode(state.view(0), [TakeBack(n) for n in range(14)], knowledge)[1]) == 12


def test_the_observation_is_as_documented():
    state, random = State(3, 4), Random(1)
    while not (state.round == 2 and isinstance(state.legal_moves[0], BuryCard)):
        state.apply(random.choice(state.legal_moves))
    seat, buried = state.seat, state.legal_moves[0].card
    assert np.argmax(encoded(state, seat)[0][FIELDS["decision"]]) == 4
    state.apply(state.legal_moves[0])
    part = {name: np.asarray(encoded(state, seat)[0])[where] for name, where in FIELDS.items()}
    order = [(seat + n) % 3 for n in range(3)]

    def counts(cards):
        return [list(cards).count(card) for card in CARDS]

    assert part["round"].tolist() == [0, 1, 0] and part["seated"].tolist() == [1, 1, 1, 0, 0]
    assert (np.flatnonzero(part["threats"]) + 1).tolist() == list(state.threats)
    assert part["discards"].tolist() == counts(state.discards)
    assert part["buried"][CARDS.index(buried)] == part["deck_size"][0] == len(state.deck)
    assert part["hands"].reshape(5, 56)[0].tolist() == counts(state.hands[seat])
    for place, other in enumerate(order):
        assert part["treasures"].reshape(5, 56)[place].tolist() == counts(state.treasures[other])
        assert part["scores"][place] == score(state.treasures[other])
        row = [n for n in part["expeditions"].reshape(5, 12, 15)[place] if n.any()]
        cards = [Card.of(n[:7].argmax() + 1, n[7:].argmax() + 1) for n in row]
        assert cards == state.expeditions[other]

    page = (ROOT / "docs/learning.md").read_text("utf-8")
    assert f"{OBSERVATION_SIZE:,}" in page and f"{len(ACTIONS):,}" in page
    assert all(f"`{name}`" in page for name in FIELDS)


def test_hidden_cards_do_not_show():
    one, other = State(3, 1), State(3, Swapped(1))
    assert encoded(one, 0) == encoded(other, 0) and encoded(one, 1) != encoded(other, 1)


def test_a_bot_sees_what_the_environment_shows(tmp_path):
    (tmp_path / "spy.py").write_text(
        "import sys, zlib\n"
        "sys.modules['numpy'] = sys.modules['pettingzoo'] = None\n"
        "from ryzykanci import run\n"
        "from ryzykanci.learning import PolicyBot\n"
        "class Spy(PolicyBot):\n"
        "    def act(self, observation, mask):\n"
        "        self.note(zlib.crc32(observation + mask))\n"
        "        return self.random.choice([n for n, legal in enumerate(mask) if legal])\n"
        "run(Spy)\n"
    )
    ryzykanci("play", *[tmp_path / "spy.py"] * 3, "--seed", 1, "--replays", tmp_path, *PATIENT)
    replay = read_replay(tmp_path / "game-000001.json")
    game = env(3)
    game.reset()
    game.unwrapped.game, asked = replay.opening(), 0
    for state, event in replay.follow():
        if isinstance(event, Moved) and len(state.legal_moves) > 1:
            observed = game.observe(f"player_{event.seat}")
            assert event.note == str(zlib.crc32(b"".join(map(bytes, observed.values()))))
            legal = np.flatnonzero(observed["action_mask"])
            view = state.view(state.seat)
            game.step(next(a for a in legal if decode(a, view, state.legal_moves) == event.move))
            asked += 1
    assert asked > 50 and game.unwrapped.game.result() == replay.result


def test_the_example_trains_and_plays(tmp_path):
    folder = shutil.copytree(ROOT / "example_bots/learner", tmp_path / "learner")
    subprocess.run([sys.executable, folder / "train.py", "1"], check=True)
    assert summary("play", folder, "random", *PATIENT)["bots"]["learner"]["forfeits"] == 0


def test_the_example_trains_on_one_thread(tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "example_bots/learner", tmp_path / "learner")
    count = [sys.executable, "-c", "import train, psutil; print(psutil.Process().num_threads())"]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    fewest = subprocess.check_output(count, cwd=folder)
    monkeypatch.delenv("OMP_NUM_THREADS")
    assert subprocess.check_output(count, cwd=folder) == fewest


@pytest.mark.long
def test_the_example_learns_to_beat_three_random_bots(tmp_path):
    folder = shutil.copytree(ROOT / "example_bots/learner", tmp_path / "learner")
    subprocess.run([sys.executable, folder / "train.py", "2500"], check=True)
    result = summary("play", folder, *["random"] * 3, "--games", 300, "--seed", 1, *PATIENT)
    assert result["bots"]["learner"]["forfeits"] == 0
    assert result["bots"]["learner"]["wins"] >= 0.4 * 300


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_the_whole_training_beats_three_greedy_bots(tmp_path):
    folder = shutil.copytree(ROOT / "example_bots/learner", tmp_path / "learner")
    subprocess.run([sys.executable, folder / "train.py"], check=True)
    result = summary("play", folder, *["greedy"] * 3, "--games", 2000, "--seed", 1, *PATIENT)
    assert result["bots"]["learner"]["wins"] >= 0.35 * 2000
