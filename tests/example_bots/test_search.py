import time
from types import SimpleNamespace

import pytest

from helpers import PATIENT, replays, summary
from ryzykanci import Card, FaceThreat, State, Threat
from ryzykanci.rules.choices import threats_to_face
from ryzykanci.runtime import Games
from ryzykanci_bots.search_bot import Search
from ryzykanci_referee.match.wire.encoding import ViewEncoder, encode_move


def fixed(folder, worlds):
    folder.mkdir()
    (folder / "bot.toml").write_text(
        f'run = "python -m ryzykanci_bots.search_bot"\nenv = {{ SEARCH_WORLDS = "{worlds}" }}\n'
    )
    return folder


@pytest.mark.parametrize("seat_count", [2, pytest.param(5, marks=pytest.mark.long)])
def test_fixed_effort_repeats_its_games_and_gives_its_reasons(tmp_path, seat_count):
    table = [fixed(tmp_path / "fixed", 3), *["random"] * (seat_count - 1)]
    for name in "ab":
        result = summary(
            "play", *table, "--games", 2, "--seed", 1, "--replays", tmp_path / name, *PATIENT
        )
        assert result["bots"]["fixed"]["forfeits"] == 0
    assert replays(tmp_path / "a") == replays(tmp_path / "b")
    notes = [e["moved"]["note"] for e in replays(tmp_path / "a")[0]["events"] if "moved" in e]
    assert any(notes) and all(note.startswith("3 worlds: a lead of") for note in notes if note)


@pytest.mark.parametrize("games", [8, pytest.param(40, marks=pytest.mark.long)])
def test_it_beats_greedy_with_little_effort(tmp_path, games):
    table = fixed(tmp_path / "fixed", 6), "greedy"
    result = summary("tournament", *table, "--games", games, "--seed", 1, "--jobs", 1, *PATIENT)
    assert result["bots"]["fixed"]["wins"] >= 0.65 * games


def test_it_leaves_an_opponent_the_threat_that_hurts():
    state = State(2, 1)
    state.hands = [[], [Card.HUNTER_ONE_GEM]]
    state.expeditions = [[Card.REPORTER_RING], [Card.GUIDE_THREE_GEMS, Card.PROFESSOR_THREE_GEMS]]
    state.threats = Threat.NATIVE, Threat.JAGUAR
    bot = Search()
    bot.worlds = 8
    moves = list(threats_to_face(state.threats, 1))
    assert bot.choose(state.view(0), moves) == FaceThreat(Threat.JAGUAR)


@pytest.mark.parametrize("move_ms", [0, 100])
def test_a_long_message_is_answered_within_its_shares(monkeypatch, move_ms):
    """On a made-up clock, on which a world takes 7 ms."""
    now = [0.0]

    class Slow(Search):
        def sample(self, view, moves):
            now[0] += 0.007
            return super().sample(view, moves)

    state = State(2, 1)
    start = SimpleNamespace(seat=0, seat_count=2, cards=Search.cards, random_seed=1)
    asked = {
        "start": start,
        "events": [],
        "view": ViewEncoder(state).encode(0),
        "legal_moves": list(map(encode_move, state.legal_moves)),
    }
    decisions = [SimpleNamespace(game_id=n, **asked) for n in range(1, 11)]
    message = SimpleNamespace(time_per_decision_ms=move_ms, finished=[], decisions=decisions)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    answers = Games(Slow).answer(message).answers.answers
    assert [answer.WhichOneof("kind") for answer in answers] == ["move_index"] * 10
    assert 5 * move_ms <= 1000 * now[0] <= 10 * move_ms
    assert len({answer.note[:9] for answer in answers}) == 1
