"""That every trial runs and is compared with the right one. Speeds are not for tests to judge."""

import json
from importlib.util import find_spec

import pytest

from helpers import in_process, ryzykanci, sdk_bot
from ryzykanci_referee.bench import baselines, ladder, simulators, trials
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.host import usable_cores


def checked_trials(result):
    rows = {row["name"]: row for row in result["trials"]}
    assert {"rules alone", "play, max_games 1"} < rows.keys()
    assert rows["lines, max_games 1"]["ratios"].keys() == {"play, max_games 1"}
    one_job = rows["tournament --jobs 1"]
    assert one_job["ratios"] == {
        name: pytest.approx(one_job["decisions_a_second"] / rows[name]["decisions_a_second"])
        for name in ("bare gRPC stream", "text over pipes")
    }
    return rows


def test_the_usual_trials_run_with_fewer_bots(tmp_path, monkeypatch):
    for module in trials, ladder, baselines:
        monkeypatch.setattr(module, "SEATS", 2)
    words = ["bench", "--games", 1, "--repeats", 1, "--json"]
    checked_trials(json.loads(in_process(*words, env={"RYZYKANCI_CACHE": str(tmp_path)}).stdout))


@pytest.mark.long
def test_every_trial_runs(tmp_path):
    words = ["bench", "greedy", "--games", 4, "--repeats", 1, "--dask", "--json"]
    result = json.loads(ryzykanci(*words, env={"RYZYKANCI_CACHE": str(tmp_path)}).stdout)
    rows = checked_trials(result)
    assert "play, greedy" in rows
    assert rows[f"{usable_cores()} Dask workers"]["games"] == 4
    assert result["start_seconds"].keys() == {"greedy"}


def test_a_bot_that_forfeits_is_not_timed(tmp_path):
    bot = sdk_bot(tmp_path / "bad.py", "def choose(self, view, moves): return None")
    with pytest.raises(Failed, match="forfeited 4 games"):
        trials.whole_games("play", str(bot), 1)


def test_the_simulators_are_timed_and_a_kit_with_no_toolchain_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(simulators, "_SECONDS", 0.002)
    env = {"RYZYKANCI_CACHE": str(tmp_path), "PATH": str(tmp_path)}
    done = in_process("bench", "--simulators", "--repeats", 1, "--json", env=env)
    rows = {row["name"]: row for row in json.loads(done.stdout)["simulators"]}
    assert rows["Python's evaluate"]["against"] == "Python's State"
    assert rows["Python's State"]["ratio"] == 1 and done.stderr.count("kit is left out") == 5
    assert ("vector_env, 1,024 games" in rows) == (find_spec("pettingzoo") is not None)
    assert "takes no BOT" in in_process("bench", "greedy", "--simulators", status=2).stderr
