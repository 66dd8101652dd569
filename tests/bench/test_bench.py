"""That every trial runs and is compared with the right one. Speeds are not for tests to judge."""

import json
from importlib.util import find_spec

import pytest

from helpers import ryzykanci, sdk_bot
from ryzykanci_referee.host import usable_cores


def test_every_trial_runs(tmp_path):
    words = ["bench", "greedy", "--games", 4, "--repeats", 1, "--dask", "--json"]
    result = json.loads(ryzykanci(*words, env={"RYZYKANCI_CACHE": str(tmp_path)}).stdout)
    trials = {trial["name"]: trial for trial in result["trials"]}
    assert {"rules alone", "play, max_games 1", "play, greedy"} < trials.keys()
    assert trials[f"{usable_cores()} Dask workers"]["games"] == 4
    assert result["start_seconds"].keys() == {"greedy"}
    one_job = trials["tournament --jobs 1"]
    assert one_job["ratios"] == {
        name: pytest.approx(one_job["decisions_a_second"] / trials[name]["decisions_a_second"])
        for name in ("bare gRPC stream", "text over pipes")
    }


def test_a_bot_that_forfeits_is_not_timed(tmp_path):
    from ryzykanci_referee.bench.trials import whole_games
    from ryzykanci_referee.errors import Failed

    bot = sdk_bot(tmp_path / "bad.py", "def choose(self, view, moves): return None")
    with pytest.raises(Failed, match="forfeited 4 games"):
        whole_games("play", str(bot), 1)


def test_the_simulators_are_timed_and_a_kit_with_no_toolchain_is_left_out(tmp_path):
    env = {"RYZYKANCI_CACHE": str(tmp_path), "PATH": str(tmp_path)}
    done = ryzykanci("bench", "--simulators", "--repeats", 1, "--json", env=env)
    rows = {row["name"]: row for row in json.loads(done.stdout)["simulators"]}
    assert rows["Python's evaluate"]["against"] == "Python's State"
    assert rows["Python's State"]["ratio"] == 1 and done.stderr.count("kit is left out") == 5
    assert ("vector_env, 1,024 games" in rows) == (find_spec("pettingzoo") is not None)
    assert "takes no BOT" in ryzykanci("bench", "greedy", "--simulators", status=2).stderr
