"""What a killed process, or a deleted account, leaves on the disk."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from helpers import eventually
from ladders import running
from ryzykanci_referee.bots.process.temp_dirs import scratch_folder
from ryzykanci_referee.ladder.db import database
from ryzykanci_referee.ladder.maintenance.account_deletion import delete_account
from ryzykanci_referee.ladder.people.accounts import add_account
from ryzykanci_referee.ladder.play.housekeeping import Housekeeping
from ryzykanci_referee.ladder.results.standings import games_stored
from sites import Server, ok

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a ladder needs Linux")

KILLED_IN_ZIPFILE = """
import os, zipfile
from ryzykanci_referee.cli.app import main
zipfile.ZipFile.writestr = lambda *_: os.kill(os.getpid(), 9)
main()
"""


def test_the_next_start_removes_what_a_killed_upload_build_and_backup_left(
    club, tmp_path, monkeypatch
):
    temp, backups, bot = (tmp_path / name for name in ("temp", "backups", "bot"))
    for folder in (temp, backups, bot):
        folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(temp))
    club.withdraw("saboteur", "greedy")
    (bot / "bot.toml").write_text('build = "touch half-built; sleep 600"\nrun = "true"')
    club.queue("Ada", bot)

    def left():
        files = temp.rglob("upload"), club.folder.rglob("half-built"), backups.rglob("ladder.db")
        return [path for paths in files for path in paths]

    with Server(club) as server, socket.socket() as line:
        token = ok(server.user("Bob").post("/api/v1/tokens", json={}))["token"]
        line.connect(("127.0.0.1", urlsplit(server.url).port))
        line.sendall(
            "POST /api/v1/submissions?filename=bot.py HTTP/1.1\r\nHost: localhost\r\n"
            f"Authorization: Bearer {token}\r\nContent-Length: 1000\r\n\r\nThe start".encode()
        )
        eventually(lambda: len(left()) == 2)
        subprocess.run(
            [sys.executable, "-c", KILLED_IN_ZIPFILE, *club.words("backup", backups / "a.zip")]
        )
        server.kill()
    assert len(left()) == 3
    club.sql("UPDATE submissions SET status = 'rejected'")  # Or it would be built again.
    with scratch_folder(temp) as in_use, running(club, *club.words("run")) as (_, said):
        eventually(lambda: "Fewer than two bots" in said())
        assert left() == [] and in_use.exists()
    assert [*backups.iterdir(), *club.folder.glob("scratch*")] == []


def test_a_killed_restore_can_be_run_again(club, tmp_path):
    club.do("backup", backup := tmp_path / "backup.zip")
    club.folder = tmp_path / "restored"
    killed = KILLED_IN_ZIPFILE.replace(".writestr", ".namelist")
    subprocess.run([sys.executable, "-c", killed, *club.words("restore", backup)])
    assert any(club.folder.iterdir())
    club.do("restore", backup)


@pytest.mark.parametrize("being_read", [False, True])
def test_a_deleted_email_leaves_the_files_of_an_open_database(club, monkeypatch, being_read):
    def found():
        # From another process, since closing a file here would release SQLite's locks on it.
        return subprocess.run(["grep", "-rq", "kowalska@", club.folder]).returncode == 0

    with club.open().writing() as session:
        (account := add_account(session, "Kowalska")).email = "kowalska@example.org"
    ladder = club.open()
    with ladder.reading() as session:
        if being_read:
            checkpoint = database.checkpoint
            monkeypatch.setattr(database, "checkpoint", lambda e, seconds: checkpoint(e, 0.01))
            games_stored(session)
        assert found()
        delete_account(ladder, "an admin", account.id)
        assert found() == being_read
    Housekeeping(ladder, print).run()
    assert not found()
