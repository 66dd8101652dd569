"""`ryzykanci review`, on games that `play` recorded."""

import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from helpers import PATIENT, ROOT, command, eventually, processes_in, ryzykanci, start
from ryzykanci import Moved
from ryzykanci_referee.replays.files import read_replay

QUICK = "--playouts", 24, "--jobs", 1
TUNED = "Ada/mybot@v2:DEPTH=3,GREED=0.5"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    bots = "random", "greedy", "greedy"
    command("play", *bots, "--games", 2, "--seed", 1, "--replays", folder, *PATIENT)
    return folder


@pytest.fixture(autouse=True)
def games(recorded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(recorded, "my games"))


def reviewed(*words):
    return json.loads(command("review", *QUICK, *words, "--json").stdout)


def edit(file, old, new):
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")


def test_json_names_each_move_and_is_the_same_in_other_processes(games):
    words = "review", games, "--bot", "random", "--top", 15, *QUICK, "--json"
    printed = command(*words).stdout
    assert ryzykanci(*words, "--jobs", 2, env={"PYTHONHASHSEED": "7"}).stdout == printed
    result = json.loads(printed)
    costs = [mistake["cost"] for mistake in result["mistakes"]]
    assert len(costs) == 15 and costs == sorted(costs, reverse=True)
    assert len({mistake["file"] for mistake in result["mistakes"]}) == result["games"] == 2
    for mistake in result["mistakes"]:
        event = read_replay(Path(mistake["file"])).events[mistake["event"]]
        assert isinstance(event, Moved) and event.seat == mistake["seat"] == 0
        assert mistake["played"].split()[0] == str(event.move).split()[0]
        assert mistake["better"] != mistake["played"]


def test_the_report_gives_a_command_that_shows_the_position(games):
    report = command("review", games / "game-000001.json", "--bot", "random", *QUICK).stdout
    verb, rest = re.search(r"Played: (\w+) (.*)", report).groups()
    words = shlex.split(re.search("See it: ryzykanci (.*)", report)[1])
    table, following = command(*words).stdout.split("The table before")[1].split("Next:")
    assert f"random {verb}s {rest}." in following
    assert len(re.findall(r"Hand: \d+ card", table)) == table.count("Hand:") - 1
    assert "is not a move" in command(*words[:-1], 9999, status=2).stderr
    assert "--until" in command(*words, "--json", status=2).stderr


def test_a_bot_is_found_by_its_name_in_the_games_that_it_plays(games):
    edit(games / "game-000002.json", '"random"', json.dumps(TUNED))
    bots = "--bot", "MYBOT@v2:depth=3,greed=0.5", "--bot", "greedy#2"
    result = reviewed(games, games.resolve() / "game-000001.json", *bots)
    assert {bot["name"]: bot["games"] for bot in result["bots"]} == {TUNED: 1, "greedy#2": 2}
    error = command("review", games, "--bot", "random", "--bot", "gredy", status=2).stderr
    assert "called gredy. Did you mean greedy" in error
    assert f"{TUNED}, greedy, greedy#2 and random." in error


def test_broken_replays_are_named_and_the_rest_are_reviewed(games):
    (games / "cut.json").write_text('{"players": ["a"')
    edit(games / "game-000001.json", '"seat": 1', '"seat": 2')
    done = command("review", games, "--bot", "random", *QUICK, "--json")
    assert "cut.json: not a replay" in done.stderr and "000001.json breaks the rules" in done.stderr
    result = json.loads(done.stdout)
    assert [Path(s["file"]).stem for s in result["skipped"]] == ["cut", "game-000001"]
    assert {Path(mistake["file"]).stem for mistake in result["mistakes"]} == {"game-000002"}
    (games / "game-000002.json").unlink()
    assert "No game could be reviewed" in command("review", games, *QUICK, status=2).stderr
    assert "not a replay" in command("review", games / "cut.json", status=2).stderr
    assert "breaks the rules" in command("review", games / "game-000001.json", status=1).stderr


def test_wrong_paths_are_refused_before_any_game(games):
    Path("empty").mkdir()
    game = games / "game-000001.json"
    for words, cause in [
        ([games, "nowhere"], "nowhere: No such file"),
        (["empty"], "empty: it holds no .json file"),
        ([games, "--html", game], "the page would replace it"),
        ([games, "--html", "empty"], "empty: this is a folder"),
    ]:
        done = command("review", *words, status=2)
        assert cause in done.stderr and not done.stdout


def many_games(games, jobs):
    """A running review, once it has done a game."""
    shutil.copy(games / "game-000001.json", games / "a.json")
    (games / "b.json").write_text("named when a.json is done")
    for number in range(300):
        shutil.copy(games / "game-000002.json", games / f"copy-{number}.json")
    process = start("review", games, "--bot", "random", *QUICK, "--jobs", jobs, "--json")
    assert "b.json" in process.stderr.readline()
    return process


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.long)])
def test_ctrl_c_reports_what_is_done(games, jobs):
    process = many_games(games, jobs)
    os.killpg(process.pid, signal.SIGINT)
    printed, remarks = process.communicate()
    assert process.returncode == 0 and "Stopped after" in remarks and "Traceback" not in remarks
    result = json.loads(printed)
    assert result["mistakes"] and 1 <= result["games"] < 300


@pytest.mark.long
@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_no_process_outlives_a_kill(games, tmp_path, victim):
    process = many_games(games, 2)
    parent = psutil.Process(process.pid)
    workers = [child for child in parent.children() if "spawn_main" in " ".join(child.cmdline())]
    (parent if victim == "parent" else workers[0]).kill()
    printed, remarks = process.communicate()
    if victim == "worker":
        assert process.returncode == 1 and "A worker process died" in remarks
        assert json.loads(printed)["mistakes"] and "Traceback" not in remarks
    eventually(lambda: [p.pid for p in processes_in(tmp_path)] == [os.getpid()])


def test_the_docs_commands_run():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/review.md").read_text("utf-8"), re.DOTALL)
    shorter = {"play": ["--games", 1, *PATIENT], "review": QUICK}
    commands = [shlex.split(line)[1:] for line in "".join(blocks).splitlines()]
    printed = [command(*words, *shorter[words[0]]).stdout for words in commands]
    assert "Better:" in printed[1] and Path("review.html").exists()
