"""A contest through the site, from the command line's submission to the finals and a deletion."""

import json
import re
import subprocess
import sys
import zlib
from collections import Counter

import pytest

from helpers import eventually, processes_in, ryzykanci
from ladders import PLAYS, Club
from ryzykanci import ExpeditionEnded
from ryzykanci.rules.scoring import score
from ryzykanci_referee.replays.files import read_replay
from sites import PASSWORD, Server, enter, ok, upload, verdict

CHATTY = """
def choose(self, view, moves):
    print("Kowalska was here", flush=True)
    self.note("Kowalska's note")
    return moves[0]
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("contest"))
    club.set(seats=2)
    with Server(club) as server:
        server.organiser = server.admin()
        yield server


def everything(client, path, limit=3):
    items, cursor = [], {}
    while cursor is not None:
        page = ok(
            client.get(path + "".join(f"&{k}={v}" for k, v in {"limit": limit, **cursor}.items()))
        )
        items += page["items"]
        cursor = page["next"] and {"cursor": page["next"]}
    return items


def version_of(client, submission):
    return ok(client.get(f"/api/v1/bots/{submission['bot_id']}"))["versions"][-1]


def practise(client, version, **asked):
    number = ok(client.post("/api/v1/practice", json={"version_id": version["id"], **asked}))["id"]
    return lambda: ok(client.get(f"/api/v1/practice/{number}"))


def test_login_and_submit_from_the_command_line(server, tmp_path):
    client = server.user("Ada")
    home = {"XDG_CONFIG_HOME": str(tmp_path), "RYZYKANCI_API_TOKEN": ""}
    good, bad = server.club.bot("good"), server.club.bot("bad", "oops")
    submit = ["submit", good, "--server", f"{server.url}/my"]
    assert "ryzykanci login" in ryzykanci(*submit, env=home, status=2).stderr
    assert "wrong" in ryzykanci("login", server.url, input="Ada\nno\n", env=home, status=1).stderr
    ryzykanci("login", server.url, input=f"Ada\n{PASSWORD}\n", env=home)
    assert (tmp_path / "ryzykanci/tokens.json").stat().st_mode & 0o077 == 0

    done = ryzykanci(*submit, "--json", env=home)
    assert json.loads(done.stdout)["version"] == 1
    assert "number 1 in the queue" in done.stderr and "good version 1 plays" in done.stderr
    token = {"RYZYKANCI_API_TOKEN": ok(client.post("/api/v1/tokens", json={}))["token"]}
    done = ryzykanci("submit", bad, "--server", server.url, env=token, status=1)
    assert "NameError" in done.stdout and "Still playing: good version 1" in done.stdout


def test_submitting_to_a_server_and_downloading_load_no_database():
    code = (
        "import sys, ryzykanci_referee.cli.commands.submit.remote;"
        "import ryzykanci_referee.cli.commands.download;"
        "import ryzykanci_referee.cli.app as app;"
        "app.make_app('submit'); app.make_app('login');"
        "print({'sqlalchemy', 'fastapi', 'pyseccomp'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_downloaded_kit_is_accepted_as_it_is(server, tmp_path):
    client = server.user("Newcomer")
    (kit := tmp_path / "python-bot.zip").write_bytes(client.get("/api/v1/kits/python").content)
    done = enter(client, kit)
    assert done["name"] == "mybot"
    ok(client.put(f"/api/v1/bots/{done['bot_id']}/active", json={"version_id": None}))
    assert "mybot" not in client.get("/").text


def test_the_start_page_gives_a_wheel_that_installs_and_works(server, tmp_path):
    page = server.stranger().get("/start").text
    assert "venv\\Scripts\\activate" in page and "venv/bin/activate" in page
    url = re.search(r"pip install (\S+)", page)[1]
    (wheel := tmp_path / url.rpartition("/")[2]).write_bytes(server.stranger().get(url).content)
    install = ["install", "--no-deps", "--no-index", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    env = {"PYTHONPATH": str(tmp_path / "site")}
    where = "import ryzykanci_referee as package; print(package.__file__)"
    assert str(tmp_path) in subprocess.check_output(
        [sys.executable, "-c", where], env=env, text=True
    )
    subprocess.run(
        [tmp_path / "site/bin/ryzykanci", "new", tmp_path / "go", "--lang", "go"],
        env=env,
        check=True,
    )
    assert list((tmp_path / "go/proto").rglob("*.proto"))


def test_the_totals_are_those_of_the_games(server, tmp_path):
    client = server.stranger()
    [game, *_] = eventually(lambda: everything(client, "/api/v1/games?"), 300)[::-1]
    own = game["seats"][0]["version_id"]
    games = everything(client, f"/api/v1/games?version_id={own}", limit=1)
    maps, lost, ahead = 0, Counter(), 0
    for game in games:
        (path := tmp_path / "game.json").write_bytes(
            client.get(f"/api/v1/games/{game['id']}/replay").content
        )
        replay = read_replay(path)
        *_, (end, _) = replay.follow()
        seat = [s["version_id"] for s in game["seats"]].index(own)
        ours, theirs = replay.result.seats[seat], replay.result.seats[1 - seat]
        maps += ours.map_points
        ahead += (ours.place < theirs.place) + (ours.place == theirs.place) / 2
        for move, event in zip(replay.events, replay.events[1:], strict=False):
            if isinstance(event, ExpeditionEnded) and event.seat == seat:
                lost[move.move.threat] += score([*end.treasures[seat], *event.lost]) - ours.score
    statistics = ok(client.get(f"/api/v1/versions/{own}/statistics"))
    assert (statistics["games"], statistics["points"]["maps"]) == (2, maps)
    assert {threat["threat"]: threat["points_lost"] for threat in statistics["threats"]} == lost
    [opponent] = everything(client, f"/api/v1/versions/{own}/opponents?")
    assert (opponent["games"], opponent["ahead"]) == (2, ahead / 2)
    defeats = [g for g in games if not any(s["won"] and s["version_id"] == own for s in g["seats"])]
    assert everything(client, f"/api/v1/games?version_id={own}&only=lost") == defeats
    assert everything(client, f"/api/v1/games?version_id={own}&only=forfeited") == []


def test_frozen_practice_is_unrated_and_unseen_until_it_is_over(server):
    client, hold = server.user("Frozen"), server.club.parent / "hold"
    top = f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.05)"
    bot = server.club.bot("waits", PLAYS, top)
    version = version_of(client, enter(client, bot))
    ok(server.organiser.put("/api/v1/admin/freeze", json={"frozen": True}))
    try:
        assert "frozen" in upload(client, bot).json()["detail"]
        hold.touch()
        practice = practise(client, version, against=[1], deals=1)
        eventually(lambda: practice()["status"] == "playing")
        second = client.post("/api/v1/practice", json={"version_id": version["id"]})
        assert second.status_code == 429 and "retry-after" in second.headers
        dry_runs = [upload(client, bot, dry_run=True) for _ in range(4)]
        assert [run.json().get("place_in_queue") for run in dry_runs] == [1, 2, 3, None]
        assert dry_runs[3].status_code == 429
        assert everything(client, f"/api/v1/games?version_id={version['id']}") == []
    finally:
        hold.unlink(missing_ok=True)
        ok(server.organiser.put("/api/v1/admin/freeze", json={"frozen": False}))
    match = eventually(lambda: practice()["match_id"], 300)
    assert [g["kind"] for g in everything(client, f"/api/v1/games?match_id={match}")] == [
        "practice"
    ] * 2
    assert "dry run" in verdict(client, dry_runs[2].json())["log"]
    assert ok(client.get(f"/api/v1/versions/{version['id']}/statistics"))["games"] == 0
    ok(client.post("/api/v1/me/deletion", json={"password": PASSWORD}))


def test_a_deleted_account_leaves_no_name_even_in_a_match_under_way(server):
    client, hold = server.user("Kowalska"), server.club.parent / "hold"
    top = f"import os, time\nwhile os.path.exists({str(hold)!r}): time.sleep(0.05)"
    bot = server.club.bot("Kowalska's bot", CHATTY, top)
    version = version_of(client, enter(client, bot))
    first = practise(client, version, against=[1], deals=1)
    eventually(lambda: first()["match_id"], 300)
    build = max((server.club.folder / "builds").glob("*/bot/Kowalska*"))
    hold.touch()
    second = practise(client, version, against=[1], deals=1)
    eventually(lambda: second()["status"] == "playing")
    eventually(lambda: processes_in(build.parent))
    ok(upload(client, server.club.bot("Kowalska's next")))

    def traces():
        found = []
        for [table] in server.club.sql("SELECT name FROM sqlite_master WHERE type = 'table'"):
            for row in server.club.sql(f"SELECT * FROM {table}"):
                packed = table in ("games", "logs")
                cells = [zlib.decompress(c) if packed and type(c) is bytes else c for c in row]
                found += [table] * ("kowalska" in str(cells).lower())
        return set(found)

    assert {"accounts", "owners", "bots", "games", "logs", "sources", "submissions"} <= traces()
    ok(client.post("/api/v1/me/deletion", json={"password": PASSWORD}))
    logged = len(server.log)
    hold.unlink()
    games = f"/api/v1/games?version_id={version['id']}"
    eventually(lambda: len(everything(client, games)) == 4, 300)
    assert traces() == set() and not build.exists()
    assert "Kowalska" not in server.log[logged:] and "host failed" not in server.log
    assert server.club.problems() == []
    assert client.get("/api/v1/me").status_code == 401
    assert ok(server.user("Kowalska").get("/api/v1/submissions"))["items"] == []


def test_the_finals_are_played_from_the_site(server):
    admin = server.organiser
    assert "1 round," in ok(admin.get("/api/v1/admin/finals/estimate?games_each=2"))["summary"]
    ok(admin.post("/api/v1/admin/finals", json={"games_each": 2}))
    assert admin.post("/api/v1/admin/finals", json={}).status_code == 409
    eventually(lambda: ok(admin.get("/api/v1/finals"))["state"] == "ended", 600)
    rows = everything(admin, "/api/v1/finals/standings?")
    assert [row["rank"] for row in rows] == list(range(1, len(rows) + 1))
    assert len(rows) >= 3 and len({row["games"] for row in rows}) == 1 and rows[0]["games"] >= 2
    assert 'class="podium"' in admin.get("/finals").text
    assert server.club.problems() == []
    games = server.club.count("games")
    assert f"ryzykanci_games_total {games}.0" in admin.get("/metrics").text
