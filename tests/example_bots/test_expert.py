import time

import pytest

from helpers import PATIENT, fixed_expert, replays, ryzykanci, summary
from ryzykanci import State
from ryzykanci.simulator import FEATURES, SIMPLE
from ryzykanci_bots.expert_bot import WEIGHTS, Expert


@pytest.mark.parametrize("seat_count", [2, pytest.param(5, marks=pytest.mark.long)])
def test_a_fixed_effort_repeats_its_games_and_gives_its_reasons(tmp_path, seat_count):
    table = [fixed_expert(tmp_path / "fixed", 30), *["random"] * (seat_count - 1)]
    for name in "ab":
        words = "--games", 2, "--seed", 1, "--replays", tmp_path / name, *PATIENT
        assert summary("play", *table, *words)["bots"]["fixed"]["forfeits"] == 0
    assert replays(tmp_path / "a") == replays(tmp_path / "b")
    notes = [e["moved"]["note"] for e in replays(tmp_path / "a")[0]["events"] if "moved" in e]
    assert any(notes) and all("% to win, or" in note for note in notes if note)


@pytest.mark.parametrize("games", [10, pytest.param(60, marks=pytest.mark.long)])
def test_it_beats_three_greedy_bots_with_little_effort(tmp_path, games):
    table = fixed_expert(tmp_path / "fixed", 200), *["greedy"] * 3
    result = summary("play", *table, "--games", games, "--seed", 1, *PATIENT)
    assert result["bots"]["fixed"]["wins"] >= 0.6 * games


def test_an_effort_that_is_no_number_is_named(tmp_path):
    done = ryzykanci("check", fixed_expert(tmp_path / "fixed", "many"), status=1)
    assert "PLAYOUTS must be a whole number, not many" in done.stdout


@pytest.mark.parametrize("seconds_a_playout", [1e-4, 1e-3])
def test_it_uses_most_of_its_clock_and_no_more(monkeypatch, seconds_a_playout):
    """On a made-up clock."""
    now = [0.0]

    class Slow(Expert):
        def evaluate(self, view, moves, playouts, policy):
            now[0] += seconds_a_playout * playouts * len(moves)
            return super().evaluate(view, moves, 1, policy)

    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    state = State(4, 1)
    for _ in range(40):
        if len(moves := list(state.legal_moves)) > 1:
            started = now[0]
            moves = [Slow().choose(state.view(state.seat), moves)]
            assert 0.07 < now[0] - started < 0.1
        state.apply(moves[0])


def test_the_training_program_gives_weights_that_the_simulator_takes():
    from train_expert import train

    weights = train(steps=12)
    assert len(SIMPLE) < len(weights) and {*weights, *WEIGHTS} <= set(FEATURES)
