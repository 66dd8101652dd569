"""From `new --search` to `tune`. tests/kits/ checks that each bot reads its parameters."""

import json
import shlex
from contextlib import nullcontext
from dataclasses import replace

import pytest

from helpers import PATIENT, in_process, sdk_bot
from positions import random_game, record
from ryzykanci_referee.bots.kits import KITS, Language, create_kit
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.runs.compare.design import By
from ryzykanci_referee.runs.compare.tuning import Tuning
from ryzykanci_referee.runs.options import RunOptions
from ryzykanci_referee.runs.reporter import Reporter


@pytest.mark.parametrize("language", Language)
def test_each_has_something_to_tune_and_builds_as_its_kit_does(tmp_path, language):
    create_kit(tmp_path, language, search=True)
    search, plain = read_manifest(tmp_path), read_manifest(KITS / language)
    assert sum(parameter.has_range for parameter in search.parameters.values()) == 2
    assert search.variables["PLAYOUTS"] == "0"
    assert (search.build, search.env) == (plain.build, plain.env)


@pytest.mark.long
def test_the_tune_command_that_new_prints_works(tmp_path):
    printed = in_process("new", tmp_path / "my bot", "--search").stdout
    _, *words = shlex.split(printed.splitlines()[-1])
    done = in_process(*words, "--games", 15, "--seats", 2, "--jobs", 1, *PATIENT)
    assert "RISK" in done.stdout and "Warning" not in done.stderr


def test_values_that_are_ahead_when_the_games_run_out_get_a_command_that_tests_them(tmp_path):
    body = """
    value = Greedy.value
    def choose(self, view, moves):
        return Greedy.choose(self, view, moves) if float(os.environ["SKILL"]) else moves[0]
    """
    sdk_bot(tmp_path / "bot.py", body, "import os\nfrom ryzykanci_bots.greedy_bot import Greedy")
    (tmp_path / "bot.toml").write_text(
        'run = "python bot.py"\nparameters.SKILL = { default = 0.0, min = 0.0, max = 1.0 }'
    )
    flags = "--seed", 1, "--jobs", 1, *PATIENT
    done = in_process("tune", tmp_path, "--games", 20, "--seats", 2, *flags)
    _, *words = shlex.split(done.stderr.splitlines()[-1])
    assert "No gain was shown" in done.stdout and words[0] == "compare"
    assert json.loads(in_process(*words, *flags, "--json").stdout)["verdict"] == "better"


def test_tune_warns_of_each_bot_that_uses_its_whole_clock(tmp_path):
    create_kit(bot := tmp_path / "mybot", Language.PYTHON, search=True)
    warnings = []
    reporter = Reporter(remark=print, warn=warnings.append, busy=nullcontext)
    against = ["expert", "expert:PLAYOUTS=9", "greedy"]
    Tuning(str(bot), against, 4, 1000, By.SCORE, RunOptions(), reporter)
    assert [text.partition(" has PLAYOUTS=0")[0] for text in warnings] == ["mybot", "expert"]


def test_a_replay_finds_a_bot_without_its_revision_and_values():
    players = "mybot@origin/main:PLAYOUTS=9", "mybot@origin/main:PLAYOUTS=9#2", "a:N=1", "a"
    replay = replace(record(random_game(4, 1)), players=players)
    assert [replay.seats_of(name) for name in ("MyBot", "mybot#2", "a")] == [[0], [1], [3]]
