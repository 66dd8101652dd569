import signal

import pytest

from helpers import eventually, start
from ladders import Club, postgres_is_long


@pytest.fixture
def club(tmp_path, new_database):
    return Club(tmp_path, new_database())


@postgres_is_long
def test_a_running_ladder_is_backed_up_and_not_run_twice(club):
    run = start(*club.words("run", "--jobs", 1))
    try:
        eventually(lambda: club.count("games"))
        assert "running already" in club.do("run", "--games", 1, status=1).stderr
        club.do("backup", club.parent / "backup.zip")
    finally:
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert run.returncode == 0
    assert "not empty" in club.do("restore", club.parent / "backup.zip", status=2).stderr
    club.folder = club.parent / "restored"
    club.do("restore", club.parent / "backup.zip")
    games = club.count("games")
    assert club.json("run", "--games", 3)["games"] == games + 3 > 3
    assert club.problems() == []
