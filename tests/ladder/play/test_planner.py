"""What the ladder behind the site plays next, and how it starts and starts again."""

from types import SimpleNamespace

import pytest

from helpers import eventually
from ladders import ask_for_practice
from ryzykanci_referee.ladder.db.models import Kind, Submission
from ryzykanci_referee.ladder.play.finals_schedule import FinalsRequest
from ryzykanci_referee.ladder.play.site_planner import SitePlanner, start_finals
from sites import Server, ok


def plan(ladder, planner, running):
    with ladder.reading() as session:
        return planner.next(session, ladder.settings, running)


def test_practice_and_rated_matches_take_turns(club):
    ladder, running = club.open(), []
    planner = SitePlanner(ladder, 1, print)
    ask_for_practice(ladder, 2)
    for _ in range(5):
        running.append(plan(ladder, planner, running))
    assert [f.kind for f in running] == [Kind.PRACTICE, Kind.LADDER] * 2 + [Kind.LADDER]


def test_practice_that_the_host_fails_is_given_up(club):
    ladder = club.open()
    planner = SitePlanner(ladder, 1, print)
    ask_for_practice(ladder, 1)
    assert [plan(ladder, planner, []).kind for _ in range(3)].count(Kind.PRACTICE) == 1
    assert club.sql("SELECT waiting, match_id FROM practice") == [(0, None)]


def test_the_finals_wait_for_what_was_submitted_before_them_alone(club):
    ladder = club.open()
    planner, early = SitePlanner(ladder, 1, print), club.queue("Ada", club.bot("early"))
    with ladder.writing() as session:
        start_finals(session, FinalsRequest(1, None, new=False))
    club.queue("Bob", club.bot("late"))
    assert [plan(ladder, planner, []) for _ in range(2)] == [None, None]
    with ladder.writing() as session:
        session.get_one(Submission, early).status = "rejected"
    assert [plan(ladder, planner, []) for _ in range(2)][1].kind is Kind.FINALS


@pytest.mark.long
def test_an_empty_folder_becomes_a_contest_whose_finals_outlast_a_restart(tmp_path):
    (tmp_path / "empty").mkdir()
    place = SimpleNamespace(parent=tmp_path, folder=tmp_path / "empty")
    with Server(place, settled=False) as server:
        assert "A new ladder" in server.log and server.url.startswith("http://127.0.0.1:")
        admin = server.admin()
        ok(admin.post("/api/v1/admin/finals", json={"games_each": 10_000}))
        began = eventually(lambda: ok(admin.get("/api/v1/finals"))["started_at"], 300)
    with Server(place, settled=False) as server:
        assert "invitation" not in server.log
        eventually(lambda: "The finals are being played" in server.log)
        finals = ok(server.stranger().get("/api/v1/finals"))
        assert (finals["state"], finals["started_at"]) == ("playing", began)
