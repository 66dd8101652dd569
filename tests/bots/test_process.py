"""No process or socket is left, and the host's faults cost no bot a game."""

import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from helpers import (
    KILL_WORKER,
    PATIENT,
    eventually,
    processes_in,
    raw_bot,
    replays,
    ryzykanci,
    start,
    summary,
)
from ryzykanci_referee.bots.process import process
from ryzykanci_referee.bots.process.log import Log

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="these use Linux's signals and tools"
)

DETACHES = """
subprocess.Popen("setsid env -i sleep 999 &", shell=True)
def handle(message):
    for over in message.finished:
        count("finished")
    time.sleep(0.002)
    send(answers(message))
"""


@pytest.fixture
def sockets():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def await_games(bot, games):
    eventually(lambda: (bot / "finished").exists() and len((bot / "finished").read_text()) >= games)


@pytest.mark.parametrize("command", ["play", "tournament"])
@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_reports_the_finished_games_and_leaves_nothing(tmp_path, sockets, command, kind):
    bot = raw_bot(tmp_path / "bot", DETACHES)
    words = [
        command,
        bot,
        "random",
        "--games",
        100_000,
        "--json",
        "--replays",
        tmp_path / "replays",
    ]
    run = start(*words, *PATIENT, env={"TMPDIR": str(sockets)}, cwd=tmp_path)
    await_games(bot, 3)
    assert list(sockets.iterdir())
    os.killpg(run.pid, kind)
    stdout, stderr = run.communicate()
    games = json.loads(stdout)["games"]
    assert 3 <= games == len(replays(tmp_path / "replays"))
    assert [(s["games"], s["forfeits"]) for s in json.loads(stdout)["standings"]] == [
        (games, 0)
    ] * 2
    assert "Stopped after" in stderr and "Traceback" not in stderr
    assert processes_in(tmp_path) == []
    assert list(sockets.iterdir()) == []


def test_nothing_outlives_a_run(tmp_path):
    bot = raw_bot(tmp_path / "bot", DETACHES + "import atexit; atexit.register(time.sleep, 999)")
    assert summary("play", bot, "random", *PATIENT)["bots"]["bot"]["forfeits"] == 0
    assert processes_in(tmp_path) == []


@pytest.mark.parametrize("command", ["play", "tournament"])
def test_nothing_outlives_a_killed_referee(tmp_path, sockets, command):
    bot = raw_bot(tmp_path / "bot", DETACHES)
    run = start(
        command, bot, "random", "--games", 100_000, cwd=tmp_path, env={"TMPDIR": str(sockets)}
    )
    await_games(bot, 1)
    run.kill()
    run.communicate()
    eventually(lambda: not processes_in(tmp_path))


def test_a_match_whose_worker_dies_is_played_again(tmp_path, sockets):
    bot = raw_bot(tmp_path / "bot", DETACHES)
    words = ["tournament", bot, "random", "--games", 10, "--jobs", 1, "--seed", 5, *PATIENT]
    run = start(*words, "--json", env={"TMPDIR": str(sockets)})
    await_games(bot, 2)
    [worker] = psutil.Process(run.pid).children()
    worker.kill()
    assert json.loads(run.communicate()[0])["standings"] == summary(*words)["standings"]
    assert list(sockets.iterdir()) == []


def test_a_host_that_keeps_failing_stops_the_tournament(tmp_path):
    code = f"import psutil; count('starts'); {KILL_WORKER}"
    bot = raw_bot(tmp_path / "bot", code)
    done = ryzykanci("tournament", bot, "random", "--games", 2, "--json", status=1)
    assert "failed 3 times" in done.stderr
    assert json.loads(done.stdout)["games"] == 0
    assert (bot / "starts").read_text() == "..."


def test_a_host_that_sleeps_costs_no_game(tmp_path):
    bot = raw_bot(tmp_path / "bot", DETACHES)
    run = start("play", bot, "random", "--games", 10, "--json")
    await_games(bot, 1)
    everything = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
    for each in everything:
        each.suspend()
    time.sleep(3)
    for each in everything:
        each.resume()
    assert [s["forfeits"] for s in json.loads(run.communicate()[0])["standings"]] == [0, 0]


def test_too_many_jobs_get_a_warning_and_the_default_respects_affinity():
    cores = os.sched_getaffinity(0)
    words = ["tournament", "random", "random", "--games", 2]
    assert "unfair" in ryzykanci(*words, "--jobs", 4 * len(cores)).stderr
    pinned = ryzykanci(*words, preexec_fn=lambda: os.sched_setaffinity(0, {min(cores)})).stderr
    assert "1 job" in pinned and "unfair" not in pinned


@pytest.mark.parametrize(
    "count", [4, pytest.param(50, marks=[pytest.mark.long, pytest.mark.floods])]
)
def test_runs_at_once_have_their_own_deals_and_referees(tmp_path, count):
    runs = [
        start(
            *["play", "random", "random", "--json", "--replays", tmp_path / str(n), *PATIENT],
            env={"RYZYKANCI_TRANSPORT": "tcp" if n % 2 else "unix"},
        )
        for n in range(count)
    ]
    results = [json.loads(run.communicate()[0]) for run in runs]
    assert {s["forfeits"] for result in results for s in result["standings"]} == {0}
    assert len({str(replays(tmp_path / str(n))[0]["events"][0]) for n in range(count)}) == count


def test_an_awkward_temporary_folder_and_a_proxy_do_no_harm(tmp_path):
    folder = tmp_path / ("ż %41 " * 25)
    folder.mkdir()
    bot = raw_bot(tmp_path / "bot")
    for transport in ("unix", "tcp"):
        env = {
            "TMPDIR": str(folder),
            "http_proxy": "http://127.0.0.1:0",
            "RYZYKANCI_TRANSPORT": transport,
        }
        assert summary("play", bot, "random", env=env)["bots"]["bot"]["forfeits"] == 0


def test_the_way_of_other_systems_kills_a_tree_too(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "HAS_SUBREAPER", False)
    log = Log()
    tree = process.Process(
        ["sh", "-c", "setsid sleep 999 & echo up; sleep 999"], tmp_path, os.environ, log
    )
    eventually(lambda: "up" in log.text())
    tree.stop()
    eventually(lambda: not processes_in(tmp_path))
    with process.Process(["cat"], tmp_path, os.environ, log) as reader:
        assert reader.wait(60) and reader.status == 0
    missing = process.Process(["./nothing"], tmp_path, os.environ, log)
    assert missing.wait(0) and "cannot run ./nothing" in log.text()
