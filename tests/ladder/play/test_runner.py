"""A ladder left to itself, and its host failing it."""

import os
import random
import re
import shutil
import signal
import sys
import time

import psutil
import pytest

from helpers import KILL_WORKER, eventually, in_process, need
from ladders import PLAYS, Club, fill, running, small_disk

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a ladder needs Linux")


def once_entered(club, name, misdeed):
    """A bot that passes the check, and then misbehaves at every start."""
    switch = club.parent / f"{name}-switch"
    club.add(
        name,
        club.bot(name, PLAYS, f"import os, psutil\nif os.path.exists({str(switch)!r}): {misdeed}"),
    )
    switch.touch()
    return switch


def test_a_bot_that_always_crashes_is_benched_and_its_owner_told(club):
    club.withdraw("saboteur")
    once_entered(club, "crasher", "raise KeyError('oops')")
    assert "Benched: crasher/crasher" in club.do("run", "--games", 11, "--jobs", 1).stderr
    table = club.standings()
    assert [table["crasher"][key] for key in ("games", "forfeits", "rank")] == [9, 9, 3]
    assert (table["greedy"]["games"], table["greedy"]["forfeits"]) == (11, 0)
    assert "3 consecutive matches (no start)" in club.do("versions", "--owner", "crasher").stdout
    assert "KeyError: 'oops'" in club.do("log", "--owner", "crasher").stdout
    club.do("unbench", "crasher")
    assert club.standings()["crasher"]["benched"] is None


def test_a_match_that_the_host_fails_once_is_played_again(club):
    club.withdraw("saboteur", "greedy")
    once_entered(
        club, "unlucky", f"os.remove({str(club.parent / 'unlucky-switch')!r}); {KILL_WORKER}"
    )
    table = club.json("run", "--games", 2)["standings"]
    assert not (club.parent / "unlucky-switch").exists()
    assert [(row["games"], row["forfeits"]) for row in table] == [(2, 0)] * 2


def test_matches_that_the_host_keeps_failing_are_set_aside(club):
    club.set(seats=2)
    once_entered(club, "jinx", KILL_WORKER)
    with running(club, *club.words("run", "--jobs", 1)) as (_, said):
        eventually(
            lambda: (
                re.search("in several failed matches: .*jinx/jinx", said()) and club.count("games")
            ),
            200,
        )
    table = club.standings()
    assert (table["jinx"]["flagged"], table["jinx"]["games"]) == (True, 0)
    assert club.count("set_aside") >= 2 and club.count("seats WHERE fault") == 0


def test_a_bot_that_no_longer_builds_is_benched_at_the_third_time(club):
    (bot := club.parent / "bot").mkdir()
    (toolchain := club.parent / "toolchain").touch()
    club.bot("bot/bot")
    (bot / "bot.toml").write_text(f'build = "test -e {toolchain}"\nrun = "python bot.py"')
    club.add("a", bot)
    toolchain.unlink()
    shutil.rmtree(club.folder / "builds")
    said = club.do("run", "--games", 3, "--jobs", 1).stderr
    assert said.count("a/bot no longer builds") == 3 and club.count("games") == 3
    assert "no longer builds" in club.standings()["bot"]["benched"]


@pytest.mark.long
def test_a_settled_ladder_slows_down_until_a_new_bot_comes(club):
    club.withdraw("saboteur")
    club.set(settled_games=2)
    with running(club, *club.words("run", "--jobs", 1)) as (_, said):
        eventually(lambda: "have settled" in said())
        time.sleep(2)
        assert club.count("games") == 2
        club.do("submit", club.bot("new"), "--owner", "a")
        eventually(lambda: said().count("have settled") == 2)
    assert club.count("games") == 5


def test_too_little_room_pauses_it_and_a_bad_edit_does_not_stop_it(club):
    club.set(min_free_mb=10**9)
    with running(club, *club.words("run", "--games", 3)) as (run, said):
        eventually(lambda: "Paused. The disk" in said())
        assert "is full" in club.do("submit", "greedy", "--owner", "a", status=1).stderr
        club.set(seats=9)
        eventually(lambda: "previous settings stay in use" in said())
        assert club.count("games") == 0
        club.set(min_free_mb=0, seats=4)
        assert run.wait() == 0
    assert club.count("games") == 3


def test_a_disk_that_fills_up_loses_no_match(tmp_path):
    with small_disk(tmp_path / "disk") as disk:
        club = Club(disk)
        club.withdraw("saboteur")
        club.set(min_free_mb=0)
        with running(
            club, *club.words("run", "--games", 8, "--jobs", 1), said=tmp_path / "said"
        ) as (run, said):
            eventually(lambda: "Match 1" in said())
            filler = fill(disk)
            eventually(lambda: "Paused" in said())
            filler.unlink()
            assert run.wait() == 0, said()
        assert club.count("games") == 8 and club.problems() == []


def test_it_refuses_to_run_without_its_sandbox(club):
    for words in (["ladder", "run"], ["submit", "greedy", "--owner", "a"]):
        said = in_process(
            *words, "--ladder", club.folder, status=1, env={"PATH": str(club.parent)}
        ).stderr
        assert "bubblewrap" in said and "--no-sandbox" in said


KILLS = int(os.environ.get("LADDER_KILLS", 50))


@pytest.mark.parametrize(
    "turns",
    [(0, 1, 9, 20), pytest.param(range(KILLS), marks=pytest.mark.long)],
    ids=["4", str(KILLS)],
)
def test_kill_9_at_random_moments(club, turns):
    need("bwrap")
    luck, reported, accepted = random.Random(1), [], 0
    club.set(settled_games=10**9)
    where = ["--ladder", club.folder]
    for turn in turns:
        bot = club.bot("bot", PLAYS, f"# {turn}")
        words = (
            ["submit", bot, "--owner", f"owner {turn % 2}"] if turn % 5 == 0 else ["ladder", "run"]
        )
        with running(club, *words, *where) as (run, said):
            # The moments begin when it has loaded, and some come just after it reports success.
            eventually(
                lambda: any("ladder.db" in f.path for f in psutil.Process(run.pid).open_files())
            )
            success = "Match" if turn % 10 == 9 else "plays from now on" if turn % 25 == 20 else ""
            eventually(lambda: success in said())  # noqa: B023
            time.sleep(luck.uniform(0, 0.5 if success else 3))
            family = psutil.Process(run.pid).children(recursive=True)
            os.kill(run.pid, signal.SIGKILL)
        eventually(lambda: not any(map(is_alive, family)))  # noqa: B023
        reported += [tuple(map(int, m)) for m in re.findall(r"Match (\d+): (\d+) games", said())]
        accepted += said().count("plays from now on")
        stored = club.sql("SELECT match_id, count(*) FROM games GROUP BY match_id")
        # The number of a lost match would be given to the next, and so be reported twice.
        assert set(reported) <= set(stored) and len(dict(reported)) == len(reported)
        if turn < 50 or turn % 50 == 0 or turn == turns[-1]:  # It reads every game so far.
            assert club.problems() == []  # It finds copies too.
        assert club.count("versions") >= 3 + accepted
    print(f"{len(turns)} kills: {len(reported)} matches reported, and {len(stored)} stored.")
    assert reported and accepted > 0
    assert (
        club.count("seats WHERE fault") == club.count("submissions WHERE status = 'rejected'") == 0
    )
    assert not [
        p
        for p in psutil.process_iter(["cmdline"])
        if str(club.folder) in " ".join(p.info["cmdline"] or [])
    ]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
