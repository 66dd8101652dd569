"""`play`, `tournament` and `compare` as functions."""

import csv
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import PATIENT, in_process, sdk_bot
from ryzykanci_referee import compare, play, tournament

CLOCK = {"move_ms": 1000, "reserve_ms": 20_000}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("function", [play, tournament, compare])
def test_a_result_has_what_the_command_prints_and_writes(tmp_path, capfd, function):
    bots = ["greedy", "random:A=1"]
    seats = {} if function is play else {"seats": 2}
    with ThreadPoolExecutor(1) as thread:  # A notebook may call it from any thread.
        given = bots if function is compare else [bots]
        result = thread.submit(function, *given, games=4, **seats, **CLOCK).result()
    assert capfd.readouterr() == ("", "")

    words = "--games", 4, "--seed", result.seed, "--results", tmp_path / "r.csv", "--json", *PATIENT
    flags = ["--seats", 2] * len(seats)
    printed = json.loads(in_process(function.__name__, *bots, *words, *flags).stdout)
    assert vars(result).keys() == {*printed, "rows"}
    for key in printed.keys() - {"seconds", "times", "worst_deals"}:
        assert getattr(result, key) == printed[key]
    with (tmp_path / "r.csv").open() as file:
        assert [{k: str(v) for k, v in row.items()} for row in result.rows] == [
            *csv.DictReader(file)
        ]
    assert repr(result).endswith("rows=<8 rows>)")


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(
        "from ryzykanci_referee import tournament\n"
        "print('once')\n"
        f"print(tournament(['greedy', 'random'], games=4, seed=1, **{CLOCK}).games)\n"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"]) == b"once\n4\n"


def test_a_forfeit_gives_a_warning(tmp_path):
    bot = sdk_bot(tmp_path / "buggy.py", "def choose(self, view, moves): return 1 // 0")
    with pytest.warns(UserWarning, match="(?s)buggy forfeited 1 game.*ZeroDivisionError"):
        assert play([bot, "random"], **CLOCK).rows[0]["forfeited"] == 1


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: tournament("greedy"), TypeError, "must be a list"),
        (lambda: tournament(sede=1), TypeError, "no argument sede. Did you mean seed?"),
        (lambda: tournament(games=1e3), TypeError, "games must be a whole number"),
        (lambda: tournament(games=0), ValueError, "games must be at least 1"),
        (lambda: tournament(jobs=0), ValueError, "jobs must be at least 1"),
        (lambda: tournament(["gredy", "random"]), ValueError, "Did you mean greedy?"),
        (lambda: play(["greedy"]), ValueError, "2 to 5 seats"),
        (lambda: play(["greedy", "random"], jobs=2), TypeError, "no argument jobs"),
        (lambda: compare("greedy", "random", by="place"), ValueError, "'wins' or 'score'"),
    ],
)
def test_a_wrong_call_raises_a_usual_error(call, kind, message):
    with pytest.raises(kind, match=message):
        call()
