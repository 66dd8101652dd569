"""The example bots that talk in lines."""

import json
import shutil

import pytest

from helpers import PATIENT, ROOT, in_process, need, replays, sdk_bot, summary
from ladders import Club

TOOLS = {"lua": "lua", "php": "php", "c": "gcc"}
TCL = ROOT / "tests/example_bots/tcl"
GAMES = ["random", "--games", 200, "--seed", 1, *PATIENT]
SAME_STRATEGY = """
def choose(self, view, moves):
    def value(move):
        if not hasattr(move, "card"):
            return 0
        worth = {1: 1, 2: 2, 3: 3, 8: 3}.get(move.card.symbol, 1)
        return worth if isinstance(move, PlayCard) else -worth

    best = max(moves, key=value)
    self.note(f"worth {value(best)}")
    return best
"""


@pytest.fixture(params=TOOLS)
def example(request, tmp_path, monkeypatch):
    need(TOOLS[request.param])
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(ROOT / "example_bots" / request.param, tmp_path / "mine")


@pytest.fixture(scope="module")
def games_on_grpc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grpc")
    in_process(
        "play", sdk_bot(folder / "mine.py", SAME_STRATEGY), *GAMES, "--replays", folder / "r"
    )
    return replays(folder / "r")


def test_it_passes_every_step_of_check_in_the_sandbox(example):
    need("bwrap")
    steps = json.loads(in_process("check", example, "--sandbox", *PATIENT, "--json").stdout)[
        "steps"
    ]
    assert {step["outcome"] for step in steps} == {"ok"} and steps[-1]["name"] == "same moves"


def test_it_beats_random_in_the_same_games_as_on_grpc(example, games_on_grpc, tmp_path):
    bots = summary("play", example, *GAMES, "--replays", tmp_path / "games")["bots"]
    assert bots["mine"]["wins"] > 1.25 * bots["random"]["wins"]
    assert replays(tmp_path / "games") == games_on_grpc


def test_a_bot_that_was_written_from_the_docs_page_alone_passes(tmp_path, monkeypatch):
    need("tclsh")
    need("bwrap")
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path))
    assert "is fit to play" in in_process("check", TCL, "--sandbox", *PATIENT).stdout


def test_it_plays_on_a_ladder(tmp_path):
    need("lua")
    club = Club(tmp_path)
    club.withdraw("saboteur", "greedy")
    club.enter("Ada", ROOT / "example_bots/lua")
    club.do("run", "--games", 1)
    row = club.standings()["lua"]
    assert row["games"] > 0 and row["forfeits"] == 0 and row["language"] == "Lua"
