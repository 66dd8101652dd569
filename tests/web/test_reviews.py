"""Reviews on the site, of the games in the recorded ladder of 0.1.0."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest
from fastapi.testclient import TestClient

from helpers import ROOT, eventually
from ladders import Club
from ryzykanci_referee.errors import Stopped
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.maintenance.account_deletion import delete_account
from ryzykanci_referee.ladder.play import backoff, runner
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.planner import Planner
from ryzykanci_referee.ladder.play.reviews import reviewer
from ryzykanci_referee.ladder.play.service import LadderService
from ryzykanci_referee.web.api import reviews as review_routes
from ryzykanci_referee.web.app import make_app
from ryzykanci_referee.web.site import Site
from sites import PASSWORD, Server, ok

BACKUP = ROOT / "tests/release/0.1.0/ladder.zip"
QUICK = """
import functools, sys
from ryzykanci_referee.ladder.play.reviews import worker
worker.review_game = functools.partial(worker.review_game, playouts=60)
worker.main(int(sys.argv[1]))
"""
EMPTY = b'{"format":1,"seats":[],"playouts":1,"decisions":0,"mistakes":[],"charts":[]}'


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(runner, "_TICK", 0.01)
    monkeypatch.setattr(reviewer, "_TICK", 0.01)
    monkeypatch.setattr(backoff, "FIRST_SECONDS", 0.002)


def use_worker(monkeypatch, code):
    monkeypatch.setattr(reviewer, "_WORKER", (sys.executable, "-c", code))


@contextmanager
def idle_site(club):
    """A site whose ladder has not started. `run` runs it for a while, and `user` signs up."""
    ladder, said = club.open(), []
    service = LadderService(ladder, lambda: LocalExecutor(1, LadderBuilds(ladder)), 1, said.append)
    app = make_app(Site(ladder, service, local=False))

    def user(nickname):
        client = TestClient(app, headers={"Origin": "http://testserver"})
        asked = {"nickname": nickname, "password": PASSWORD}
        client.me = ok(client.post("/api/v1/accounts", json=asked))
        return client

    def run(until=lambda: not club.count("reviews WHERE waiting"), planner=None):
        executor = SimpleNamespace(is_local=True, stop=lambda: None)
        service.reviewer = reviewer.Reviewer(ladder, said.append)
        words = ladder, planner or Planner(), executor, 1, said.append, until
        runner.Runner(*words, reviewer=service.reviewer).run()

    with TestClient(app) as stranger:
        yield SimpleNamespace(
            club=club, ladder=ladder, said=said, user=user, run=run, stranger=stranger
        )
    ladder.engine.dispose()


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with idle_site(Club.restored(tmp_path_factory.mktemp("reviews"), BACKUP)) as site:
        site.ada, site.bob = site.user("Ada"), site.user("Bob")
        yield site


@pytest.fixture
def site(shared_site):
    shared_site.club.sql("DELETE FROM reviews")
    shared_site.said.clear()
    return shared_site


def ask(client, game):
    return client.post(f"/api/v1/games/{game}/review")


def review(client, game):
    return ok(client.get(f"/api/v1/games/{game}/review"))


def test_a_review_is_queued_once_made_and_shown(site, monkeypatch):
    use_worker(monkeypatch, QUICK)
    ada, bob, stranger = site.ada, site.bob, site.stranger
    assert "Sign in to ask" in stranger.get("/games/5").text
    assert "review" not in ok(stranger.get("/games/5/story"))
    assert stranger.get("/api/v1/games/5/review").status_code == ask(ada, 99).status_code == 404
    assert [ask(client, 5).status_code for client in (ada, ada, bob)] == [201, 200, 200]
    waiting = review(stranger, 5)
    assert (waiting["status"], waiting["place_in_queue"], waiting["paused"]) == ("queued", 1, True)
    assert "running no reviews now" in stranger.get("/games/5").text
    assert "ryzykanci_reviews_waiting 1" in stranger.get("/metrics").text

    site.run()
    done = review(stranger, 5)
    assert done["status"] == "done" and done["charts"] and ok(ask(bob, 5)) == done
    events = ok(stranger.get("/api/v1/games/5/replay"))["events"]
    assert [events[m["event"]]["moved"]["seat"] for m in done["mistakes"]] == [
        mistake["seat"] for mistake in ok(stranger.get("/games/5/story"))["review"]["mistakes"]
    ]
    assert done["mistakes"] and '"mistakes":[{' in stranger.get("/games/5/offline").text
    assert site.club.sql("SELECT tries, account_id FROM reviews") == [(1, None)]


def test_the_limits_count_only_new_reviews(site, monkeypatch):
    monkeypatch.setattr(review_routes, "REVIEW_RATE", "4 per hour")
    ada = site.ada
    statuses = [ask(ada, game).status_code for game in (3, 1, 1, 2, 4, 1)]
    assert statuses == [201, 201, 200, 201, 429, 200] and "3 reviews in" in ask(ada, 4).text
    assert ok(ask(site.bob, 4))["place_in_queue"] == 4
    assert [review(ada, game)["place_in_queue"] for game in (1, 2, 3)] == [2, 3, 1]
    site.club.sql("UPDATE reviews SET waiting = false")
    assert ask(ada, 5).status_code == 201
    assert "4 per hour" in (refused := ask(ada, 6)).text and refused.headers["retry-after"]
    assert site.club.count("reviews") == 5


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("raise SystemExit('It broke.')", "status 1. It broke."),
        ("print('{}')", "not a review"),
        ("import time; time.sleep(1000)", "It took more than"),
    ],
)
def test_a_review_that_fails_is_given_up_and_can_be_asked_for_again(site, monkeypatch, code, cause):
    use_worker(monkeypatch, code)
    monkeypatch.setattr(reviewer, "_MAX_SECONDS", 0 if "sleep" in code else 1000)
    ask(ada := site.ada, 1)
    site.run()
    assert len([line for line in site.said if cause in line]) == 3
    assert review(ada, 1)["status"] == "failed" and "Try again" in ada.get("/games/1").text
    assert ask(ada, 1).status_code == 201 and review(ada, 1)["status"] == "queued"


def test_stopping_ends_the_worker_and_costs_no_try(site, monkeypatch, tmp_path):
    pid = tmp_path / "pid"
    use_worker(
        monkeypatch,
        f"import os, time; os.symlink(str(os.getpid()), {str(pid)!r}); time.sleep(1000)",
    )
    ask(ada := site.ada, 1)
    statuses = set()

    def has_started():
        return pid.is_symlink() and not statuses.add(review(ada, 1)["status"])

    site.run(until=has_started)
    assert "running" in statuses and review(ada, 1)["status"] == "queued"
    assert not psutil.pid_exists(int(pid.readlink().name))
    assert site.club.sql("SELECT tries FROM reviews") == [(0,)]


def test_a_review_takes_a_slot_and_then_leaves_it_to_matches_for_as_long(site, monkeypatch):
    """On a clock of its own, where a review takes 10 seconds and a match takes 3."""
    jobs, clock = [], SimpleNamespace(now=0)
    monkeypatch.setattr(reviewer, "time", SimpleNamespace(monotonic=lambda: clock.now))

    def work(*_):
        jobs.append("review")
        clock.now += 10
        return EMPTY

    def play(*_):
        jobs.append("match")
        clock.now += 3
        raise Stopped

    monkeypatch.setattr(reviewer, "_run_worker", work)
    monkeypatch.setattr(runner, "play_planned", play)
    for game in (1, 2):
        ask(site.ada, game)
    site.run(planner=Pairing())
    assert jobs[:6] == ["review", *["match"] * 4, "review"]

    jobs.clear()
    for game in (3, 4):
        ask(site.ada, game)
    site.run()  # With no match to play, there is nothing to wait for.
    assert jobs == ["review", "review"]


def test_a_deleted_accounts_review_stays_in_the_queue(site):
    ask(leaver := site.user("Leaver"), 1)
    delete_account(site.ladder, "an admin", leaver.me["id"])
    assert site.club.sql("SELECT game_id, account_id FROM reviews WHERE waiting") == [(1, None)]


@pytest.mark.long
def test_reviews_outlast_a_move_a_deleted_account_and_a_backup(tmp_path, new_database, monkeypatch):
    monkeypatch.setattr(reviewer, "_run_worker", lambda *_: EMPTY)
    club = Club.restored(tmp_path, BACKUP)
    with idle_site(club) as site:
        ask(ada := site.user("Ada"), 1)
        site.run()
        ask(ada, 2)
    if url := new_database():
        club.do("move", url)
    with idle_site(club) as site:
        assert ok(ask(site.user("Bob"), 3))["place_in_queue"] == 2
        delete_account(site.ladder, "an admin", ada.me["id"])
        assert club.sql("SELECT game_id FROM reviews WHERE account_id IS NOT NULL") == [(3,)]
        site.run(until=lambda: club.count("reviews WHERE result IS NOT NULL") == 3)
        ask(site.user("Cy"), 4)
    club.do("backup", tmp_path / "backup.zip")
    (tmp_path / "again").mkdir()
    with idle_site(Club.restored(tmp_path / "again", tmp_path / "backup.zip")) as site:
        statuses = [review(site.stranger, game)["status"] for game in (1, 2, 3, 4)]
        assert statuses == ["done", "done", "done", "queued"]
        site.club.sql("DELETE FROM seats WHERE game_id = 1")
        site.club.sql("DELETE FROM games WHERE id = 1")
        assert site.club.count("reviews") == 3


@pytest.mark.long
def test_a_review_outlasts_kill_9(tmp_path):
    club = Club.restored(tmp_path, BACKUP)

    def workers():
        children = psutil.Process(server.process.pid).children()
        return [child for child in children if "reviews.worker" in " ".join(child.cmdline())]

    with Server(club) as server:
        ok(ask(server.user("Ada"), 1))
        [worker] = eventually(workers, 300)
        server.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    with Server(club) as server:
        stranger = server.stranger()
        eventually(lambda: review(stranger, 1)["status"] == "done", 600)
    assert club.sql("SELECT tries FROM reviews") == [(2,)]
