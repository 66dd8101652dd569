"""The site while its settings, its log, its disks and its host fail."""

import re
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient

from helpers import COMMAND, eventually, need
from ladders import fill, small_disk
from ryzykanci_referee import host
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.people.accounts import first_admin_link
from ryzykanci_referee.ladder.play import runner
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.web.app import make_app
from ryzykanci_referee.web.site import Site
from sites import PASSWORD, Server, ok, upload

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="a ladder needs Linux")


@contextmanager
def site_without_runner(club, report=print):
    """Yields the site, an admin and a stranger."""
    ladder = club.open()
    service = LadderService(ladder, lambda: LocalExecutor(1, LadderBuilds(ladder)), 1, report)
    with ladder.writing() as session:
        invitation = first_admin_link(session).partition("invitation=")[2]
    app = make_app(site := Site(ladder, service, local=False))
    with TestClient(app, headers={"Origin": "http://testserver"}) as admin:
        asked = {"nickname": "Organiser", "password": PASSWORD, "invitation": invitation}
        ok(admin.post("/api/v1/accounts", json=asked))
        yield site, admin, TestClient(app)


def test_private_holds_at_once_without_a_runner_and_outlasts_an_emptied_file(club):
    said = []
    with site_without_runner(club, said.append) as (_, admin, stranger):
        assert stranger.get("/api/v1/standings").status_code == 200
        club.set(private=True, sign_up="invitation", deadline="2020-01-01 12:00 UTC")
        assert stranger.get("/api/v1/standings").status_code == 401
        (club.folder / "ladder.toml").write_text("")
        assert stranger.get("/api/v1/standings").status_code == 401
        asked = {"nickname": "Stranger", "password": PASSWORD}
        assert stranger.post("/api/v1/accounts", json=asked).status_code == 409
        assert "deadline" in ok(admin.get("/api/v1/contest"))["closed"]
        [told] = said
        assert "no settings in it" in told and told in admin.get("/admin").text


def test_admins_see_that_the_host_is_overloaded(club, monkeypatch):
    answers = [None, "This machine is overloaded: too much."]
    monkeypatch.setattr(host, "overload", answers.pop)
    with site_without_runner(club) as (site, admin, _):
        assert "is overloaded: too much" in admin.get("/admin").text
        site.cache.clear()
        assert "ryzykanci_host_overloaded 0.0" in admin.get("/metrics").text
        monkeypatch.setattr(host, "overload", lambda: "Again.")
        site.cache.clear()
        assert "ryzykanci_host_overloaded 1.0" in admin.get("/metrics").text


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
@pytest.mark.parametrize("how", ["ended", "stuck"])
def test_health_means_that_the_runner_is_alive(club, monkeypatch, how):
    def end(_):
        raise SystemExit

    club.withdraw("saboteur", "greedy")
    with site_without_runner(club) as (site, _, stranger), site.service:
        assert stranger.get("/healthz").status_code == 200
        if how == "ended":
            monkeypatch.setattr(runner.Runner, "_step", end)
        else:
            monkeypatch.setattr(runner, "_STUCK_SECONDS", 0)
        eventually(lambda: stranger.get("/healthz").status_code == 503, 30)


@contextmanager
def serving(club, output):
    club.withdraw("saboteur")
    club.set(settled_games=10**9)
    words = ["serve", "--ladder", club.folder, "--port", "0", "--jobs", "1", "--no-sandbox"]
    process = subprocess.Popen([*COMMAND, *words], stdout=output, stderr=subprocess.STDOUT)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        status = process.wait()
    assert status == 0 and club.problems() == []


def plays_on(club):
    before = club.count("matches")
    eventually(lambda: club.count("matches") >= before + 2, 60)


def test_it_plays_on_when_the_reader_of_its_output_ends(club):
    with serving(club, subprocess.PIPE) as process:
        line = next(line for line in process.stdout if b"The site is at" in line)
        process.stdout.close()
        plays_on(club)
        address = re.search(r"at (\S+)\. ", line.decode())[1]
        assert httpx.get(f"{address}/healthz", trust_env=False).status_code == 200


def test_output_to_a_full_disk_changes_no_exit_status(club):
    with open("/dev/full", "w") as full:
        assert subprocess.run([*COMMAND, "replay", club.folder], stderr=full).returncode == 2
        done = subprocess.run(
            [*COMMAND, *club.words("standings")], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.returncode == 1 and done.stderr.startswith("Error: A write failed: No space")


@pytest.mark.long
def test_it_plays_on_while_the_disk_of_its_log_is_full(club, tmp_path):
    with small_disk(tmp_path / "disk") as disk, (disk / "log").open("ab") as log:
        filler = fill(disk)
        with serving(club, log):
            plays_on(club)
            assert (disk / "log").read_text() == ""
            filler.unlink()
            eventually(lambda: "Match" in (disk / "log").read_text())


def test_a_full_temporary_disk_pauses_the_ladder_and_blames_nobody(club, tmp_path, monkeypatch):
    need("bwrap")
    club.withdraw("saboteur")
    club.set(settled_games=10**9)
    with zipfile.ZipFile(large := tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as files:
        files.write(club.bot("bot"), "bot.py")
        files.writestr("weights", bytes(9 * 2**20))
    with small_disk(tmp_path / "disk") as disk:
        monkeypatch.setenv("TMPDIR", str(disk))
        with Server(club, "--sandbox", settled=False) as server:
            admin = server.admin()
            assert upload(admin, large).status_code == 503  # The disk fills as it is unpacked.
            filler = fill(disk)
            assert upload(admin, club.bot("good")).status_code == 503
            assert admin.get("/api/v1/kits/go").status_code == 503
            eventually(lambda: f"Paused. The disk of the temporary folder {disk}" in server.log)
            assert admin.get("/healthz").status_code == 503
            filler.unlink()
            plays_on(club)
            assert admin.get("/healthz").status_code == 200
    assert club.count("set_aside") == club.count("seats WHERE fault") == 0
