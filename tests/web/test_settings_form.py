"""Changing ladder.toml from the site."""

import tomllib

import pytest

from helpers import eventually
from ladders import Club
from sites import Server, ok, upload

PATH = "/api/v1/admin/settings"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Club(tmp_path_factory.mktemp("settings"))) as server:
        server.organiser, server.file = server.admin(), server.club.folder / "ladder.toml"
        yield server


def save(server, seen=None, **values):
    return server.organiser.patch(PATH, json={"values": values, "seen": seen or {}})


def test_the_file_keeps_its_comments_and_the_settings_hold_at_once(server):
    server.file.write_text(server.file.read_text("utf-8") + "# Ours\n", "utf-8")
    comments = [line.partition("#")[2] for line in server.file.read_text("utf-8").splitlines()]
    values = {
        "title": 'Żubry "2027"',
        "about": 'Two\n"""lines""" with \\ and\n[site]\nseats = 5 "',
        "seats": 3,
        "memory_mb": 300,
        "deadline": "2099-07-01 09:00 Europe/Warsaw",
    }
    assert ok(save(server, **values))["values"].items() >= values.items()
    text = server.file.read_text("utf-8")
    assert [comment for comment in comments if comment not in text] == []
    assert tomllib.loads(text)["about"] == values["about"]
    contest = ok(server.stranger().get("/api/v1/contest"))
    assert (contest["seats"], contest["limits"]["memory_mb"]) == (3, 300)
    assert contest["deadline"] == "2099-07-01T09:00:00+02:00"
    assert ok(save(server, deadline=""))["values"]["deadline"] == ""
    last = ok(server.organiser.get("/api/v1/admin/actions"))["items"][0]
    assert (last["admin"], last["what"]) == ("Organiser", "Changed the setting deadline")


def test_each_wrong_setting_is_named_and_nothing_is_saved(server):
    before = server.file.read_bytes()
    wrong = {
        "seats": (6, "from 2 to 5, not 6."),
        "cores": (0, "from 1 to"),
        "files": (None, "cannot be empty"),
        "move_ms": (10**30, "too large"),
        "deadline": ("2027-01-15 23:59", "needs one time zone"),
        "about": ("x" * 15_001, "The limit is 15,000"),
        "database": ("postgresql://x", "only on the server"),
        "deck": ("/etc/passwd", "only on the server"),
        "sets": (2, "Did you mean seats?"),
    }
    answer = save(server, title="Right", **{key: value for key, (value, _) in wrong.items()})
    fields = answer.json()["fields"]
    assert answer.status_code == 422 and fields.keys() == wrong.keys()
    assert [key for key, (_, words) in wrong.items() if words not in fields[key]] == []
    assert server.file.read_bytes() == before


def test_two_admins_do_not_overwrite_each_other(server):
    seen = ok(server.organiser.get(PATH))["values"]
    ok(save(server, seen, bench_after=7))
    late = save(server, seen, bench_after=9, cores=2)
    assert (late.status_code, list(late.json()["fields"])) == (409, ["bench_after"])
    now = ok(save(server, seen, cores=2))["values"]
    assert (now["bench_after"], now["cores"]) == (7, 2)


def test_the_client_secret_is_never_shown(server):
    ok(save(server, oidc_client_secret="s3cret"))
    assert "s3cret" in server.file.read_text("utf-8") and server.file.stat().st_mode & 0o77 == 0
    for path in (PATH, "/admin/settings", "/admin/record"):
        assert "s3cret" not in server.organiser.get(path).text


def test_the_contests_text_is_markdown_and_runs_nothing(server):
    about = (
        "**Hi** <script>1</script> [a](javascript:1) ![b](https://x.org/b.png)\n\n|c|\n|-:|\n|d|"
    )
    ok(save(server, about=about))
    page = server.stranger().get("/").text.partition("About this contest")[2]
    assert "<strong>Hi</strong> &lt;script&gt;1&lt;/script&gt; [a](javascript:1)" in page
    assert "<td>d</td>" in page and "<img" not in page


def test_a_deadline_with_no_zone_shows_on_admin_and_is_fixed_there(server):
    ok(save(server, deadline="2099-01-01 12:00 UTC"))
    text = server.file.read_text("utf-8")
    server.file.write_text(
        text.replace('deadline = "2099-01-01 12:00 UTC"', 'deadline = "2020-01-15 23:59"'), "utf-8"
    )
    eventually(lambda: "deadline needs one time zone" in server.organiser.get("/admin").text)
    assert ok(save(server, deadline="2020-01-15 23:59 UTC+1"))["error"] == ""
    assert '"2020-01-15 23:59"' in (server.club.folder / "ladder.damaged.toml").read_text("utf-8")
    late = upload(server.user("Late"), server.club.bot("late"))
    assert late.status_code == 409 and "The deadline was 2020-01-15 23:59" in late.text
