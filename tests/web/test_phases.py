"""What entrants and admins see as a contest closes, plays its finals and publishes them."""

import pytest

from courses import rows_of
from helpers import eventually
from ladders import Club
from sites import PASSWORD, Server, enter, ok, upload, verdict

ADMIN = "/api/v1/admin"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("phases"))
    club.set(seats=2)
    club.withdraw("random", "saboteur")
    with Server(club) as server:
        server.organiser, server.ada = server.admin(), server.user("Ada")
        server.entry = enter(server.ada, club.bot("first"))
        yield server


def phase(server):
    return ok(server.stranger().get("/api/v1/contest"))["phase"]


def grades(server):
    return rows_of(server.organiser.get(f"{ADMIN}/grades/people.csv").text)


def wait_for_the_end(server):
    eventually(lambda: ok(server.ada.get("/api/v1/finals"))["state"] == "ended", 300)


def test_an_extension_under_a_freeze_is_shown(server):
    admin, ada = server.organiser, server.ada
    extension = f"{ADMIN}/owners/{ada.me['owner_id']}/extension"
    assert phase(server) == "open"
    ok(admin.put(f"{ADMIN}/freeze", json={"frozen": True}))
    assert phase(server) == "closed"
    assert "in the past" in admin.put(extension, json={"until": "2020-01-01 12:00 UTC"}).text
    ok(admin.put(extension, json={"until": "2099-01-01 9:00 UTC+2"}))
    contest = ok(ada.get("/api/v1/contest"))
    assert (contest["deadline"], contest["extended"]) == ("2099-01-01T07:00:00Z", True)
    assert "You have an extension" in ada.get("/my").text
    ok(admin.put(extension, json={"until": ""}))


def test_a_late_upload_cannot_be_mistaken_for_an_entry(server):
    ada = server.ada
    assert "Check it, without entering it" in ada.get("/my").text
    done = verdict(ada, ok(upload(ada, server.club.bot("late"), dry_run=True)))
    assert done["log"].endswith("so it is not entered. Submissions are frozen.\n")
    page = ada.get(f"/submissions/{done['id']}").text
    assert "not entered" in page and "accepted" not in page.lower()
    assert ada.get("/my").text.count("tag accepted") == 1  # The first one.


def test_a_late_deletion_is_a_request(server):
    admin, ada, before = server.organiser, server.ada, grades(server)
    assert ada.post("/api/v1/me/deletion", json={"password": PASSWORD}).status_code == 202
    assert "has not decided yet" in ada.get("/account").text
    assert "Ada</a> asks to be deleted" in admin.get("/admin").text
    assert "with the sources, logs and notes of Ada/first" in (
        admin.get(f"/admin/accounts/{ada.me['id']}").text
    )
    assert [row["digest"] for row in grades(server)] == [row["digest"] for row in before] != [""]
    ok(admin.delete(f"{ADMIN}/accounts/{ada.me['id']}/deletion-request"))
    assert "asks to be deleted" not in admin.get("/admin").text


def test_stopped_finals_say_so_and_leave_finished_ones_alone(server):
    admin, ada = server.organiser, server.ada
    ok(admin.post(f"{ADMIN}/finals", json={"games_each": 2}))
    wait_for_the_end(server)
    finished = grades(server)
    assert finished[0]["source"] == "Finals 1 (finished, 1 round)" and phase(server) == "closed"

    ok(
        admin.post(
            f"{ADMIN}/finals", json={"games_each": 10**6, "hours": 7.5, "new": True, "name": "Long"}
        )
    )
    assert phase(server) == "finals running"
    slower = admin.patch(f"{ADMIN}/settings", json={"values": {"move_ms": 5}})
    assert "while the finals" in slower.json()["fields"]["move_ms"]
    assert admin.put(f"{ADMIN}/publication", json={"run_id": 1}).status_code == 409
    eventually(lambda: server.club.count("finals WHERE name = 'Long' AND rounds > 0"), 300)
    ok(admin.delete(f"{ADMIN}/finals"))
    assert phase(server) == "finals stopped" and grades(server) == finished
    front, stopped = ada.get("/").text, ada.get("/finals?run=2").text
    assert "are unfinished" in front and "have been played" not in front
    assert "is unfinished" in stopped and 'class="podium"' not in stopped
    assert 'class="podium"' in ada.get("/finals?run=1").text


def test_resuming_after_a_new_version_is_announced(server):
    admin, bot = server.organiser, f"{ADMIN}/bots/{server.entry['bot_id']}/active"
    ok(admin.put(f"{ADMIN}/freeze", json={"frozen": False}))
    enter(server.ada, server.club.bot("first", top="# Better"))
    ok(admin.put(f"{ADMIN}/freeze", json={"frozen": True}))
    changed = "Ada/first has version 1 in this run, but 2 now"
    assert changed in ok(admin.get(f"{ADMIN}/finals/estimate"))["summary"]
    page = admin.get("/admin/finals").text
    assert changed in page and "Resume with the old versions" in page
    assert 'name="hours" value="7.5"' in page

    old, _ = ok(admin.put(bot, json={"version_id": None}))["versions"]
    assert "no longer plays" in admin.get("/admin/finals").text
    ok(admin.put(bot, json={"version_id": old["id"]}))
    assert "Bots have changed" not in admin.get("/admin/finals").text


def test_publishing_and_taking_it_back(server):
    admin, ada = server.organiser, server.ada
    ok(admin.put(f"{ADMIN}/freeze", json={"frozen": False}))
    assert ok(admin.put(f"{ADMIN}/publication", json={"run_id": 1}))["run"]["state"] == "published"
    published = grades(server)
    assert phase(server) == "results published" and "published results" in ada.get("/finals").text
    for answer in (
        upload(ada, server.club.bot("later")),
        ada.put(f"/api/v1/bots/{server.entry['bot_id']}/active", json={"version_id": None}),
        ada.put("/api/v1/me/nickname", json={"nickname": "Somebody else"}),
    ):
        assert answer.status_code == 409 and "published" in answer.text
    server.user("Visitor")
    assert grades(server) == published

    ok(admin.delete(f"{ADMIN}/publication"))
    assert phase(server) == "finals stopped"
    ok(admin.patch(f"{ADMIN}/finals/runs/2", json={"trial": True}))
    assert phase(server) == "open"
    record = [(a["admin"], a["what"]) for a in ok(admin.get(f"{ADMIN}/actions?limit=3"))["items"]]
    what = ["Counted a run as a trial", "Took the publication back", "Published the results"]
    assert record == [("Organiser", each) for each in what]
