"""`tune`: its search alone, on made-up results, and then the command."""

import json
import sys
from random import Random

import pytest
from measure_tune import GOAL, shares_won_back

from helpers import PATIENT, in_process, sdk_bot
from ryzykanci_referee.bots.parameters import Parameter
from ryzykanci_referee.runs.compare.search import Search

PARAMETERS = {
    "A": Parameter(0.5, 0.0, 2.0),
    "B": Parameter(8, 0, 10),
    "C": Parameter(15.0, -50, 50),
}


def searched(parameters, loss, seed):
    """With the effort and the noise of 16,000 games."""
    search, random = Search(parameters, seed), Random(seed)
    for _ in range(11):
        candidates = search.ask()
        for name, p in parameters.items():
            assert all(p.min <= c[name] <= p.max for c in candidates)
            assert all(isinstance(c[name], int) for c in candidates) == p.is_whole
        search.tell([random.gauss(-loss(values), 5 / 121**0.5) for values in candidates])
    return search.best


def test_the_search_finds_an_optimum_through_noise():
    def loss(v):
        return 3 * (
            ((v["A"] - 1.4) / 2) ** 2 + ((v["B"] - 3) / 10) ** 2 + (v["C"] / 100 + 0.2) ** 2
        )

    lost = loss({name: parameter.default for name, parameter in PARAMETERS.items()})
    assert sum(loss(searched(PARAMETERS, loss, seed)) <= 0.2 * lost for seed in range(10)) >= 9


@pytest.mark.parametrize("parameter", [Parameter(0, 0, 1), Parameter(1e-6, 1e-6, 3e-6)])
def test_the_search_reaches_the_end_of_one_narrow_range(parameter):
    width = parameter.max - parameter.min
    best = searched({"A": parameter}, lambda values: -9 * values["A"] / width, seed=0)
    assert best["A"] == pytest.approx(parameter.max, abs=0.02 * width)


def bot_with(folder, body):
    folder.mkdir()
    manifest = (
        'run = "python bot.py"\n[parameters]\nSKILL = { default = 0, min = 0, max = 9 } # ż\n'
    )
    (folder / "bot.toml").write_text(f"{manifest}FIXED = 1\n", "cp1250", newline="\r\n")
    sdk_bot(folder / "bot.py", body, "import os\nfrom ryzykanci_bots.greedy_bot import Greedy")
    return folder


def test_a_gain_is_confirmed_reported_and_written(tmp_path):
    body = """
    value = Greedy.value
    def choose(self, view, moves):
        return Greedy.choose(self, view, moves) if int(os.environ["SKILL"]) else moves[0]
    """
    bot = bot_with(tmp_path / "bot", body)
    words = "tune", bot, "--seats", 2, "--games", 250, "--seed", 1, *PATIENT
    done = in_process(*words, "--html", tmp_path / "t.html")
    assert "are better than the defaults" in done.stdout and f"{bot}:SKILL=" in done.stderr
    assert "Generation 1 of" in done.stderr
    assert (tmp_path / "t.html").read_text("utf-8").count("<circle") == 2 * 10
    before = (bot / "bot.toml").read_bytes().decode("cp1250")

    (bot / "bot.toml").chmod(0o640)
    result = json.loads(in_process(*words, "--resume", "--write", "--json").stdout)
    assert (bot / "bot.toml").stat().st_mode & 0o777 == 0o640
    assert result["gain"] and (best := result["best"]["SKILL"]) > 0 and result["games"] <= 250
    assert result["games"] == 200 + result["comparison"]["games"]
    assert (bot / "bot.toml").read_bytes().decode() == before.replace("t = 0", f"t = {best}")


@pytest.mark.long
def test_a_parameter_that_does_nothing_gives_no_gain(tmp_path):
    bot = bot_with(tmp_path / "bot", "def choose(self, view, moves): return moves[0]")
    (bot / "bot.toml").write_text(
        before := 'run = "python bot.py"\nparameters.IDLE = { default = 0.0, min = 0.0, max = 1.0 }'
    )
    words = "tune", bot, "--seats", 2, "--games", 40, "--write", "--seed", 1, *PATIENT
    result = json.loads(in_process(*words, "--json").stdout)
    assert (result["best"], result["gain"]) == ({"IDLE": 0}, False) and result["found"]["IDLE"] > 0
    assert result["comparison"]["difference"] == 0 and (bot / "bot.toml").read_text() == before
    printed = in_process(*words, "--resume").stdout
    assert "No gain" in printed and "Does the bot read its parameters?" in printed


def test_it_gives_up_on_a_bot_that_cannot_play(tmp_path):
    bot = bot_with(tmp_path / "bot", "raise SystemExit('no such luck')")
    done = in_process("tune", bot, "--seats", 2, "--games", 1000, "--json", *PATIENT, status=1)
    assert "no such luck" in done.stderr and "With SKILL=" in done.stderr
    assert json.loads(done.stdout)["games"] < 400 and "--resume" not in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["greedy"], "greedy has no parameter with a range"),
        (["bot:SKILL=1"], "none is left to tune"),
        (["bot", "--games", 5], "--games must be at least 13"),
        (["bot@HEAD", "--write"], "which is a revision"),
        (["bot", "--against", "gredy"], "Did you mean greedy?"),
    ],
)
def test_a_wrong_call_is_explained(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    bot_with(tmp_path / "bot", "pass")
    assert message in in_process("tune", *words, status=2).stderr


@pytest.mark.long
def test_it_wins_back_a_planted_loss_in_real_games():
    assert shares_won_back(seeds=1)[0] >= GOAL


def test_without_the_optimiser_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cmaes", None)
    done = in_process("tune", bot_with(tmp_path / "bot", "pass"), status=2)
    assert f'{sys.executable} -m pip install "ryzykanci[tune]"' in done.stderr
