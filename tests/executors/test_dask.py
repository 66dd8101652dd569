"""Matches on a real scheduler with real workers."""

import json
import re
import shutil
import signal
import subprocess

import pytest
from measure_tune import planted_bot

from helpers import (
    PATIENT,
    ROOT,
    eventually,
    fixed_expert,
    in_process,
    lines_bot,
    need,
    ryzykanci,
    sdk_bot,
    start,
    summary,
)
from ladders import PLAYS, Club, running
from registries import bot_needing
from ryzykanci_referee.executors.dask import client
from servers import PASSWORD, Dask, free_port
from sites import Server


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        dask.start_worker("two")
        yield dask


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(client, "_CONNECT_SECONDS", 0.5)


def received(dask, worker):
    return re.findall(r"Received the bot (\w+)", dask.log(worker))


def test_replays_are_the_same_and_each_worker_gets_a_bot_once(dask, tmp_path):
    (bot := tmp_path / "built").mkdir()
    sdk_bot(bot / "source.py", PLAYS)
    (bot / "bot.toml").write_text('build = "cp source.py bot.py"\nrun = "python bot.py"\n')
    words = ["tournament", bot, "greedy", "random", "--seats", 2, "--games", 12, "--seed", 7]
    for name in ("first", "second"):
        there = summary(*words, *PATIENT, "--replays", tmp_path / name, "--scheduler", dask.address)
    assert not (bot / "bot.py").exists()
    here = summary(*words, *PATIENT, "--replays", tmp_path / "here")
    assert there["standings"] == here["standings"]
    files = [{p.name: p.read_bytes() for p in (tmp_path / n).iterdir()} for n in ("first", "here")]
    assert files[0] == files[1] and len(files[0]) == 12
    counts = [len(received(dask, worker)) for worker in ("one", "two")]
    assert max(counts) == 1


def test_workers_keep_processes_between_matches(dask, tmp_path):
    bot = sdk_bot(tmp_path / "mine.py", PLAYS, "print('started', flush=True)")
    words = ["tournament", bot, "greedy", "random", "saboteur", "--seats", 2, "--games", 48]
    in_process(*words, *PATIENT, "--logs", tmp_path / "logs", "--scheduler", dask.address)
    # It has 12 legs or more. Each worker needs a process for each seat.
    assert 2 <= (tmp_path / "logs/mine.log").read_text().count("started") <= 4


def test_compare_comes_to_the_same(dask):
    words = ["compare", "greedy", "random", "--seats", 2, "--seed", 1, "--json", *PATIENT]
    here, there = (
        json.loads(in_process(*words, *more).stdout) for more in ([], ["--scheduler", dask.address])
    )
    assert (there["verdict"], there["games"]) == ("better", here["games"])


def test_workers_run_webassembly(dask, tmp_path):
    words = [
        "tournament",
        fixed_expert(tmp_path / "fixed", 20),
        "random",
        "--games",
        4,
        "--seed",
        1,
    ]
    here, there = (summary(*words, *PATIENT, *more) for more in ([], ["--scheduler", dask.address]))
    assert there["standings"] == here["standings"] and there["bots"]["fixed"]["forfeits"] == 0


def test_workers_run_a_lines_bot(dask, tmp_path):
    words = ["tournament", lines_bot(tmp_path / "mine"), "random", "--games", 4, "--seed", 1]
    here, there = (summary(*words, *PATIENT, *more) for more in ([], ["--scheduler", dask.address]))
    assert there["standings"] == here["standings"] and there["bots"]["mine"]["forfeits"] == 0


def test_workers_sandbox_a_bot(dask, tmp_path):
    need("bwrap")
    (marker := tmp_path / "marker").touch()
    bot = sdk_bot(
        tmp_path / "a.py", PLAYS, f"import os\nassert not os.path.exists({str(marker)!r})"
    )
    words = ["tournament", bot, "random", "--games", 2, "--scheduler", dask.address, *PATIENT]
    assert summary(*words)["bots"]["a"]["forfeits"] == 2
    assert summary(*words, "--sandbox")["bots"]["a"]["forfeits"] == 0


def test_a_failed_build_shows_its_message(dask, tmp_path):
    (tmp_path / "bot.toml").write_text('build = "echo no semicolon; false"\nrun = "./bot"\n')
    said = ryzykanci("tournament", tmp_path, "random", "--scheduler", dask.address, status=1).stderr
    assert "did not build" in said and "\nno semicolon" in said


@pytest.mark.parametrize("sandbox", [[], ["--sandbox"]])
def test_no_bot_is_blamed_for_a_program_that_workers_lack(dask, tmp_path, sandbox):
    need("bwrap")
    (tmp_path / "bot.toml").write_text('run = "no-such-language bot"')
    words = ["tournament", tmp_path, "random", "--json", "--scheduler", dask.address, *sandbox]
    done = ryzykanci(*words, status=1)
    assert "has no `no-such-language`" in done.stderr and json.loads(done.stdout)["games"] == 0


def test_the_site_and_the_finals_play_on_workers(dask, club):
    club.withdraw("saboteur")
    with Server(club, "--no-sandbox", "--scheduler", dask.address):
        eventually(lambda: club.count("games"))
    assert club.json("finals", "--games-each", 1, "--scheduler", dask.address)["rounds"] == 1
    assert not (club.folder / "builds").exists()


def test_a_broken_worker_is_passed_over(dask, tmp_path):
    (tmp_path / "file").touch()
    dask.start_worker("broken", RYZYKANCI_CACHE=str(tmp_path / "file"))
    try:
        # No bundled bots: a worker plays those without its cache.
        bots = [sdk_bot(tmp_path / f"{name}.py", PLAYS, f"# {name}") for name in "bcd"]
        words = [*bots, "--seats", 2, "--games", 60, *PATIENT]
        result = summary("tournament", *words, "--scheduler", dask.address)
    finally:
        dask.kill("broken")
    assert "A bot cannot be stored" in result["stderr"]
    assert [(s["games"], s["forfeits"]) for s in result["standings"]] == [(40, 0)] * 3


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_the_matches_of_a_run_that_has_stopped(dask, tmp_path, how):
    ended = tmp_path / "ended"
    body = (
        f"max_games = 1\n{PLAYS}\ndef on_end(self, result): print(file=open({str(ended)!r}, 'a'))"
    )
    bot = sdk_bot(tmp_path / "c.py", body)
    words = [bot, "random", "--games", 10**6, "--json", "--scheduler", dask.address, *PATIENT]
    run = start("tournament", *words)
    eventually(lambda: ended.exists() and ended.stat().st_size > 20)
    run.send_signal(how)
    printed = run.communicate()[0]
    if how == signal.SIGINT:
        assert 10 <= json.loads(printed)["games"] < 1000
    eventually(lambda: not dask.bots_of("one") + dask.bots_of("two"))


def test_no_scheduler_answers(impatient):
    for address in (f"tcp://127.0.0.1:{free_port()}", "no such://thing", ""):
        assert "dask scheduler" in in_process("tournament", "--scheduler", address, status=2).stderr


@pytest.mark.long
def test_a_ladder_outlives_its_workers_its_scheduler_and_its_database(postgres, tmp_path):
    club = Club(tmp_path, postgres.new_database())
    club.set(seats=2)
    club.add("a", club.bot("nosy", PLAYS, "import os; print(os.environ)"))

    def plays_on():
        before = said().count("Match ")
        eventually(lambda: said().count("Match ") > before + 1, 200)

    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        with running(club, *club.words("run", "--scheduler", dask.address)) as (_, said):
            eventually(lambda: "Waiting for a worker" in said())
            dask.start_worker("one")
            dask.start_worker("two")
            plays_on()

            bots = eventually(lambda: dask.bots_of("one"))
            dask.kill("one")
            plays_on()
            assert not any(bot.is_running() and bot.status() != "zombie" for bot in bots)

            eventually(lambda: dask.bots_of("two"))
            dask.kill("scheduler")
            eventually(lambda: "scheduler cannot be reached" in said())
            dask.start_scheduler()
            for worker in ("one", "two"):  # Dask's workers exit with their scheduler.
                dask.start_worker(worker)
            plays_on()

            postgres.crash()
            eventually(lambda: re.search("database.* cannot be reached", said()))
            postgres.start()
            plays_on()
        for worker in ("one", "two"):
            assert len(received(dask, worker)) == len(set(received(dask, worker))) > 0

    reported = dict(re.findall(r"Match (\d+): (\d+) games", said()))
    stored = club.sql("SELECT match_id, count(*) FROM games GROUP BY match_id")
    assert {str(match): str(games) for match, games in stored} == reported
    assert club.json("verify")["games"] == club.count("games")
    assert club.count("seats WHERE fault IS NOT NULL") == club.count("set_aside") == 0
    assert PASSWORD not in said() + club.do("log", "--owner", "a").stdout


@pytest.mark.long
def test_tls_as_the_docs_set_it_up(tmp_path):
    need("openssl")
    page = (ROOT / "docs/cluster.md").read_text("utf-8")
    [script] = re.findall(r"```sh\n(openssl.*?)```", page, re.DOTALL)
    done = subprocess.run(
        ["sh", "-ec", f"{script}\nenv"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    env = dict(re.findall(r"(?m)^(DASK_\w+)=(.*)", done.stdout))
    with Dask(tmp_path, "tls", env) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        words = ["tournament", "random", "random", "--games", 2, "--scheduler", dask.address]
        assert summary(*words, *PATIENT, env=env)["games"] == 2
        shutil.move(tmp_path / "dask.pem", tmp_path / "ours.pem")
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, check=True)
        assert "No Dask scheduler answers" in ryzykanci(*words, env=env, status=2).stderr


@pytest.mark.long
def test_tune_gives_each_candidate_its_values_and_sends_the_bot_once(dask, tmp_path):
    bot, before = planted_bot(tmp_path / "planted"), len(received(dask, "one"))
    words = "tune", bot, "--seats", 2, "--games", 60, "--seed", 1, "--json", *PATIENT
    there, here = (
        json.loads(in_process(*words, *flags).stdout) | {"seconds": 0}
        for flags in (["--scheduler", dask.address], [])
    )
    assert there == here and there["found"] != there["defaults"]
    assert len(received(dask, "one")) <= before + 1


@pytest.mark.long
def test_workers_download_a_bots_packages(tmp_path, registries, club):
    registries.wheel("dice", "1.0")
    bot = bot_needing(tmp_path / "bot", "dice", "import dice; assert dice.VERSION == '1.0'")
    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        words = ["tournament", bot, "random", "--games", 2, "--scheduler", dask.address, *PATIENT]
        registries.broken = True
        done = in_process(*words, "--json", status=1)
        assert "cannot be reached" in done.stderr and json.loads(done.stdout)["games"] == 0
        registries.broken = False
        assert summary(*words)["bots"]["bot"]["forfeits"] == 0

        # A ladder's bot gets the version that was approved, and not the latest.
        (bot / "requirements.txt").write_text("dice>0")
        club.withdraw("saboteur", "greedy")
        club.do("submit", bot, "--owner", "Ada", status=1)
        club.do("approve", 1)
        registries.wheel("dice", "2.0")
        rows = club.json("run", "--games", 2, "--scheduler", dask.address)["standings"]
        assert [(row["games"] > 0, row["forfeits"]) for row in rows] == [(True, 0)] * 2


@pytest.mark.long
def test_workers_download_the_crates_of_a_sandboxed_build(tmp_path, registries):
    need("bwrap")
    need("cargo")
    registries.crate("dice", "1.0.0")
    manifest = '[package]\nname = "bot"\n[lib]\npath = "lib.rs"\n[dependencies]\ndice = "1"'
    bot = bot_needing(tmp_path / "bot", build="cargo check", Cargo__toml=manifest, lib__rs="")
    with Dask(tmp_path) as dask:
        dask.start_scheduler()
        dask.start_worker("one")
        words = [bot, "random", "--games", 2, "--sandbox", "--scheduler", dask.address, *PATIENT]
        assert summary("tournament", *words)["bots"]["bot"]["games"] == 2
