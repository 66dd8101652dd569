import json
import signal
import zipfile
from datetime import timedelta

import pytest

from helpers import eventually, ryzykanci, start
from ladders import PLAYS
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.moments import now


def playing(club, owner="Zoë"):
    versions = club.json("versions", "--owner", owner)["versions"]
    return [(version["name"], version["version"]) for version in versions if version["active"]]


def test_versions_come_and_go(club):
    assert "łoś version 1 plays" in club.do("submit", club.bot("łoś"), "--owner", "Zoë").stdout

    broken = club.bot("łoś", "def choose(self, view, moves): print('hm'); return 1 / 0")
    said = club.do("submit", broken, "--owner", "ZOË ", status=1).stdout
    assert "ZeroDivisionError" in said and "Still playing: łoś version 1" in said
    assert "ZeroDivisionError" in club.do("log", "--owner", "zoë").stdout

    second = club.bot("łoś", PLAYS, "# better")
    assert "dry run" in club.do("submit", second, "--owner", "Zoë", "--dry-run").stdout
    assert playing(club) == [("łoś", 1)]
    assert club.count("sources") == len(list((club.folder / "builds").iterdir())) + 3 == 4

    assert club.json("submit", second, "--owner", "Zoë")["version"] == 2
    club.do("use", 1, "--owner", "Zoë")
    assert club.standings()["łoś"]["version"] == 1
    assert "no version 3" in club.do("use", 3, "--owner", "Zoë", status=2).stderr
    club.do("withdraw", "--owner", "Zoë")
    assert playing(club) == [] and "łoś" not in club.standings()
    assert club.json("submit", second, "--owner", "Zoë")["version"] == 2
    assert "Did you mean Zoë?" in club.do("versions", "--owner", "Zoe", status=2).stderr


def test_an_owner_has_so_many_bots(club):
    club.set(bots_per_owner=2)
    club.add("Zoë", club.bot("a"))
    club.add("Zoë", club.bot("b"))
    assert "is the limit" in club.do("submit", club.bot("c"), "--owner", "Zoë", status=1).stderr
    club.do("withdraw", "--owner", "Zoë", "--bot", "a")
    club.set(bots_per_owner=1)
    club.enter("Zoë", club.bot("c"))
    assert playing(club) == [("c", 2)]


@pytest.mark.long
def test_a_zip_from_windows_plays(club):
    with zipfile.ZipFile(club.parent / "upload.zip", "w") as archive:
        archive.writestr(
            "My Bot\\bot.toml", '\ufeffbuild = "./make.sh"\r\nrun = "python made.py"\r\n'
        )
        archive.writestr("My Bot\\make.sh", "#!/bin/sh\r\ncp src/bot.py made.py\r\n")
        archive.writestr("My Bot\\src\\bot.py", club.bot("x").read_text().replace("\n", "\r\n"))
    club.do("submit", club.parent / "upload.zip", "--owner", "a")
    club.do("run", "--games", 4)
    assert [club.standings()["My Bot"][key] for key in ("games", "forfeits", "language")] == [
        4,
        0,
        "Python",
    ]


def test_a_failed_or_endless_build_gives_its_log_and_leaves_nothing(club):
    club.set(build_seconds=1)
    (folder := club.parent / "bot").mkdir()
    for build, words in (("echo no semicolon; exit 1", "no semicolon"), ("sleep 999", "1 s")):
        (folder / "bot.toml").write_text(f'run = "x"\nbuild = "{build}"')
        assert words in club.do("submit", folder, "--owner", "a", status=1).stdout
    assert club.count("sources") == 3
    assert [*(club.folder / "builds").iterdir(), *(club.folder / "work").iterdir()] == []


def test_check_fails_a_bot_that_needs_what_is_left_out(club):
    (folder := club.parent / "bot/target").mkdir(parents=True)
    (folder / "CACHEDIR.TAG").touch()
    club.bot("bot/target/main")
    (folder.parent / "bot.toml").write_text('run = "python target/main.py"')
    steps = json.loads(ryzykanci("check", folder.parent, "--json", status=1).stdout)["steps"]
    assert "target/main.py is left out of an upload" in steps[-1]["mend"]
    assert "main.py" in club.do("submit", folder.parent, "--owner", "a", status=1).stdout


def test_the_later_submission_plays_even_if_it_is_checked_first(club):
    first = club.queue("Zoë", club.bot("a", PLAYS, "# first"))
    club.add("Zoë", club.bot("a", PLAYS, "# second"))
    assert "chosen later" in submissions.examine(club.open(), first, lambda: False).log
    assert playing(club) == [("a", 1)]


def test_the_time_of_receipt_counts(club):
    club.queue("Zoë", club.bot("punctual"), at=now() - timedelta(hours=2))
    club.set(deadline=(now() - timedelta(hours=1)).isoformat())
    assert (
        "The deadline was" in club.do("submit", club.bot("late"), "--owner", "Zoë", status=1).stderr
    )
    club.do("run", "--games", 1)
    assert playing(club) == [("punctual", 1)]
    club.do("withdraw", "--owner", "Zoë", status=1)
    club.do("extend", (now() + timedelta(hours=1)).isoformat(), "--owner", "Zoë")
    club.do("submit", club.bot("late"), "--owner", "Zoë")
    club.do("submit", club.bot("late"), "--owner", "another", status=1)


def test_practice_works_while_submissions_are_frozen(club):
    club.add("Zoë", club.bot("a"))
    club.do("freeze")
    assert "frozen" in club.do("submit", club.bot("b"), "--owner", "Zoë", status=1).stderr
    before = club.standings()
    assert "games 1 to 4" in club.do("practice", "--owner", "Zoë", "--against", "greedy").stdout
    assert club.standings() == before and club.problems() == []
    club.do("unfreeze")
    club.do("submit", club.bot("b"), "--owner", "Zoë")


def test_a_result_goes_to_the_version_that_played(club):
    gate, waiting = club.parent / "gate", club.parent / "waiting"
    body = f"""
    def choose(self, view, moves):
        while os.path.exists({str(gate)!r}):
            open({str(waiting)!r}, "w").close()
            time.sleep(0.05)
        return moves[0]
    """
    club.add("Zoë", club.bot("a", body, "import os, time"))
    club.set(reserve_ms=500_000)
    gate.touch()
    run = start(*club.words("run", "--games", 4, "--jobs", 2))
    try:
        eventually(waiting.exists)
        assert "version 2 plays" in club.do("submit", club.bot("a"), "--owner", "Zoë").stdout
    finally:
        gate.unlink()
    assert "Submission 2 by Zoë" in run.communicate()[1]  # It took one of the ladder's slots.
    versions = club.json("versions", "--owner", "Zoë")["versions"]
    assert [(v["games"], v["active"]) for v in versions] == [(4, False), (0, True)]


def test_a_stopped_submission_stays_in_the_queue(club):
    run = start(
        *club.words("submit", club.bot("a", PLAYS, "import time; time.sleep(2)"), "--owner", "Zoë")
    )
    eventually(lambda: club.count("submissions WHERE status = 'checking'"))
    run.send_signal(signal.SIGINT)
    assert "stays in the queue" in run.communicate()[1]
    club.do("run", "--games", 1)
    assert playing(club) == [("a", 1)]
