"""Bots that are broken on purpose fail at their step, and say what to change."""

import json

import pytest

from helpers import PATIENT, in_process, raw_bot
from ryzykanci_referee.check import trial

STEPS = ["manifest", "build", "start", "hello", "decisions", "seats", "many games", "restart"]
STEPS += ["clock", "memory", "exit", "same moves"]


def steps(bot, *flags, status):
    result = json.loads(
        in_process("check", bot, "--json", *(flags or PATIENT), status=status).stdout
    )
    assert result["fit"] == (status == 0)
    return result["steps"]


def fails_at(name, words, found):
    *before, last = found
    assert (last["name"], last["outcome"]) == (name, "failed")
    assert words in f"{last['detail']} {last['mend']} {last['log']}"
    assert [(step["name"], step["outcome"]) for step in before] == [
        (s, "ok") for s in STEPS[: len(before)]
    ]


def test_a_good_bot_passes_every_step():
    lines = in_process("check", "saboteur", *PATIENT).stdout.splitlines()
    assert [(line[:8].strip(), line[8:20].strip()) for line in lines[:12]] == [
        ("ok", s) for s in STEPS
    ]
    assert "all 9 kinds" in lines[4] and "median" in lines[8] and "worst" in lines[8]
    assert lines[-1] == "saboteur is fit to play."


@pytest.mark.parametrize(
    ("step", "manifest", "words"),
    [
        ("manifest", "rnu = 'x'", "unknown key rnu"),
        ("build", "run = 'x'\nbuild = 'echo bad line 7 && exit 1'", "bad line 7"),
        ("start", "run = 'no-such-language bot'", "`no-such-language` was not found"),
    ],
)
def test_a_bot_that_cannot_be_run(tmp_path, step, manifest, words):
    (tmp_path / "bot.toml").write_text(manifest)
    fails_at(step, words, steps(tmp_path, status=1))


def answering(index):
    return f"def answer(d): return pb.Answer(game_id=d.game_id, move_index={index})"


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        ("start", "raise KeyError('oops')", "KeyError: 'oops'"),
        ("hello", "TOKEN = ''", "RYZYKANCI_TOKEN"),
        ("decisions", answering("len(d.legal_moves)"), "count from 0"),
        ("decisions", answering("d.legal_moves[-1].play_card.card"), "a card's number"),
        ("decisions", answering("None"), "even when it is 0"),
        ("decisions", answering("-d.legal_moves[0].HasField('return_card')"), "about ReturnCard"),
        (
            "decisions",
            "def answer(d): return pb.Answer(move_index=1)",
            "{game_id: 0, move_index: 1}",
        ),
        (
            "decisions",
            "def handle(m): send(answers(m) if m.decisions else b'')",
            "even when there is no",
        ),
        ("seats", answering("0 * [1, 1, 1, 1][d.view.seat]"), "IndexError"),
        (
            "many games",
            "def handle(m): del m.decisions[1:]; send(answers(m))",
            "not only the first",
        ),
        ("restart", answering("-(d.HasField('start') and d.view.round > 1)"), "in any round"),
        ("memory", "ballast = b'x' * 600 * 2**20", "of 512"),
        ("exit", "import atexit; atexit.register(os._exit, 3)", "exited with status 3"),
    ],
)
def test_a_broken_bot(tmp_path, step, code, words):
    fails_at(step, words, steps(raw_bot(tmp_path / "bot", code, max_games=8), status=1))


@pytest.mark.parametrize(
    ("step", "code", "words"),
    [
        ("decisions", "def handle(m): m.decisions and send(answers(m))", "an empty Answers"),
        ("clock", "def handle(m): time.sleep(0.3); send(answers(m))", "under 100 ms"),
        ("exit", "import atexit; atexit.register(time.sleep, 999)", "still running"),
    ],
)
def test_a_bot_that_keeps_us_waiting(tmp_path, monkeypatch, step, code, words):
    monkeypatch.setattr(trial, "GRACE_SECONDS", 1)
    fails_at(step, words, steps(raw_bot(tmp_path / "bot", code), "--move-ms", 100, status=1))


def test_a_bot_that_lives_on_its_reserve(tmp_path):
    bot = raw_bot(tmp_path / "bot", "def handle(m): spin(0.012); send(answers(m))")
    fails_at(
        "clock", "would run out", steps(bot, "--move-ms", 10, "--reserve-ms", 60_000, status=1)
    )


def test_unseeded_luck_is_only_a_warning(tmp_path):
    bot = raw_bot(tmp_path / "bot", answering("os.urandom(1)[0] % len(d.legal_moves)"))
    assert [step["outcome"] for step in steps(bot, status=0)] == ["ok"] * 11 + ["warning"]


def test_an_unknown_bot_is_a_wrong_call():
    assert "no bot called" in in_process("check", "nobody", status=2).stderr
