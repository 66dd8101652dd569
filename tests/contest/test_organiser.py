"""A whole contest, through the command and the site alone.

CONTEST_MINUTES=30 gives the long form: 30 people, all six languages and the usual clock. Run
`ryzykanci prepare` first, and pytest with -s to see what the server holds.
"""

import csv
import json
import os
import time
from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest

from helpers import eventually, need, ryzykanci
from ladders import PLAYS, Club
from ryzykanci_referee.bots.kits import Language
from ryzykanci_referee.match.pool import MAX_PROCESSES
from sites import PASSWORD, Server, ok

MINUTES = float(os.environ.get("CONTEST_MINUTES", 0))
PEOPLE = 30 if MINUTES else 6
MEMORY_MB = 512 if MINUTES else 128
LANGUAGES = [language.value for language in Language] if MINUTES else ["python"]
# So that they get onto the ladder: `check` gives every process seat 0 first.
NOT_CHECKED = "os.environ.setdefault('FIRST_SEAT', str(self.seat)) != '0'"
UNTRIED = f"{NOT_CHECKED} and self.seat == self.seat_count - 2"
MISDEEDS = {
    "crasher": f"if {NOT_CHECKED} and self.seat < self.seat_count - 1: os._exit(1)",
    "slow": f"if {UNTRIED}: time.sleep(1000)",
    "hungry": f"if {UNTRIED}: a = b'x' * {MEMORY_MB + 100} * 2**20; time.sleep(60)",
}
FAULTS = {"crasher": "crash", "slow": "timeout", "hungry": "limit"}


def enrol(server, admin):
    """Each person's API token. The last never signs in."""
    rows = [f"Person {n};p{n}@example.org;p{n}" for n in range(PEOPLE)]
    text = "\r\n".join(["Imię i nazwisko;E-mail;Nick", *rows]).encode("cp1250")
    tokens = []
    for person in ok(admin.post("/api/v1/admin/class-list", content=text))["people"][:-1]:
        client, secret = server.stranger(), urlsplit(person["link"]).query.partition("=")[2]
        ok(client.post("/api/v1/session/link", json={"link": secret, "password": PASSWORD}))
        tokens.append(ok(client.post("/api/v1/tokens", json={}))["token"])
    return tokens


def write_bots(club):
    bots = []
    for name, misdeed in MISDEEDS.items():
        body = f"def choose(self, view, moves):\n    {misdeed}\n    return moves[0]"
        bots.append(club.bot(name, body, "import os, time"))
    for language in LANGUAGES:
        ryzykanci("new", club.parent / language, "--lang", language)
        bots.append(club.parent / language)
    return bots + [club.bot(f"plain{n}", PLAYS, f"# {n}") for n in range(len(bots), PEOPLE - 1)]


def submit(server, token, bot, *more, status=0):
    env = {"RYZYKANCI_API_TOKEN": token}
    done = ryzykanci("submit", bot, "--server", server.url, *more, env=env, status=status)
    return done.stdout + done.stderr


def resubmit(server, token, bot):
    with bot.open("a") as file:
        file.write("# Again.\n")
    return submit(server, token, bot)


def holdings(server):
    top, mb, files = psutil.Process(server.process.pid), 0, 0
    family = top.children(recursive=True)
    for process in (top, *top.children()):
        with suppress(psutil.Error):
            mb, files = mb + process.memory_info().rss // 2**20, files + process.num_fds()
    disk = int(os.popen(f"du -sm '{server.club.folder}' 2>/dev/null").read().split()[0])
    games = ok(server.stranger().get("/api/v1/contest"))["games"]
    return {"games": games, "MB": mb, "files": files, "processes": len(family), "disk MB": disk}


def play_for(server, minutes, token, bot):
    """With a resubmission each minute."""
    for _ in range(round(minutes)):
        started = time.monotonic()
        resubmit(server, token, bot)
        time.sleep(max(0, started + 60 - time.monotonic()))
        print(time.strftime("%H:%M"), held := holdings(server), flush=True)
        assert held["MB"] < 500 and held["files"] < 300 + 8 * MAX_PROCESSES
        assert held["processes"] < 40 + 4 * MAX_PROCESSES  # A sandboxed idle bot has four.


def faults(club):
    query = (
        "SELECT DISTINCT b.name, fault FROM seats JOIN versions v ON v.id = version_id "
        "JOIN bots b ON b.id = bot_id WHERE fault IS NOT NULL"
    )
    return {name for name, _ in club.sql(query)}


@pytest.mark.timeout(1800 + 120 * MINUTES)
@pytest.mark.parametrize("seats", [4] if MINUTES else [3, pytest.param(4, marks=pytest.mark.long)])
def test_a_contest_from_the_class_list_to_the_grades(club, tmp_path, seats):
    need("bwrap")
    club.set(sign_up="invitation", move_ms=100, reserve_ms=2000 if MINUTES else 8000)
    club.set(memory_mb=MEMORY_MB, seats=seats)
    bots = write_bots(club)
    with Server(club, "--sandbox", settled=False) as server:
        tokens = enrol(server, server.admin())
        for token, bot in zip(tokens, bots, strict=True):
            assert "version 1 plays from now on" in submit(server, token, bot)
        assert "version 2 plays from now on" in resubmit(server, tokens[-1], bots[-1])
        play_for(server, MINUTES / 2, tokens[-1], bots[-1])
        eventually(lambda: faults(club) >= MISDEEDS.keys(), 600)
        club.do("backup", tmp_path / "backup.zip")
        reported = ok(server.stranger().get("/api/v1/contest"))["games"]
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.kill()
    eventually(lambda: not psutil.wait_procs(family, 0.1)[1])
    assert club.json("verify")["games"] >= reported

    club = Club.restored(tmp_path, tmp_path / "backup.zip")
    with Server(club, "--sandbox", settled=False) as server:
        admin = server.stranger()
        ok(admin.post("/api/v1/session", json={"nickname": "Organiser", "password": PASSWORD}))
        play_for(server, MINUTES / 2, tokens[-1], bots[-1])
        ok(admin.put("/api/v1/admin/freeze", json={"frozen": True}))
        assert "frozen" in submit(server, tokens[-1], bots[-1], status=1)
        assert "so it is not entered" in submit(server, tokens[-1], bots[-1], "--dry-run")
        for n in range(len(MISDEEDS)):  # Their time-outs would be most of the finals.
            ok(
                admin.put(
                    f"/api/v1/admin/owners/{n + 2}/extension", json={"until": "2999-01-01 00:00Z"}
                )
            )
            club.do("withdraw", "--owner", f"p{n}")
        ok(admin.post("/api/v1/admin/finals", json={"games_each": 1}))
        eventually(lambda: ok(admin.get("/api/v1/finals"))["state"] == "ended", 1200)
        print(holdings(server))

    club.do("export", out := tmp_path / "export")
    assert club.problems() == [] and club.count("set_aside") == 0
    games = json.loads((out / "games.json").read_text("utf-8"))
    assert {(row["bot"], row["fault"]) for row in games if row["fault"]} == set(FAULTS.items())
    with (out / "owners.csv").open(encoding="utf-8-sig") as file:
        grades = {row["owner"]: row for row in csv.DictReader(file)}
    statuses = [grades[f"p{n}"]["status"] for n in range(PEOPLE)]
    assert statuses == ["withdrawn"] * 3 + ["playing"] * (PEOPLE - 4) + ["never submitted"]
    assert int(grades[f"p{PEOPLE - 2}"]["version"]) >= 2
    assert all(int(grades[f"p{n}"]["vs_greedy_games"]) > 0 for n in range(3, PEOPLE - 1))
