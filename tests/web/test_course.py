"""A whole course in Chromium, with no shell after `serve`."""

import io
import os
import re
import zipfile
from pathlib import Path

from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from courses import rows_of
from helpers import sdk_bot
from ladders import PLAYS, Club, postgres_is_long
from sites import PASSWORD, Server, chromium, enter, ok, watched_page

expect.set_options(timeout=300_000)
FIRST_LIST = """ID;Name;E-mail;Numer;Team
1;Inés Muñoz;im@x.org;007;Rysie
2;Jan Nowak;jn@x.org;008;Rysie
3;Ewa Wilk;wrong@x.org;009;Sowy
4;Piotr Kot;pk@x.org;010;Koty
5;Adam Gone;ag@x.org;011;Rysie
"""
WAITS = """
def choose(self, view, moves):
    while os.path.exists({hold!r}):
        time.sleep(0.05)
    return moves[0]
"""
CORRECTED = [
    ("Name", "E-mail", "Student ID", "Team"),
    ("Inés Muñoz", "im@x.org", 7, "Team #1"),
    ("Jan Nowak", "jn@x.org", 8, "Team #1"),
    ("Ewa Wilk", "ew@x.org", 9, "Sowy"),
    ("Piotr Kot", "pk@x.org", 10, "Koty"),
    ("+Ola Żak", "oz@x.org", 11, None),
]


class Teacher:
    def __init__(self, browser, server):
        self.page = watched_page(browser, timezone_id="Europe/Warsaw")
        self.server, self.asked = server, []
        self.page.on("dialog", self._accept)

    def _accept(self, dialog):
        self.asked.append(dialog.message)
        dialog.accept()

    def open(self, path):
        self.page.goto(self.server.url + path)

    def press(self, name, within=None):
        place = self.page.get_by_role("region", name=within, exact=True) if within else self.page
        expect(button := place.get_by_role("button", name=name, exact=True)).to_be_visible()
        self.page.wait_for_load_state()  # Its scripts.
        button.click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

    def choose(self, path):
        self.page.get_by_role("link", name="Import a class list").click()
        self.page.wait_for_url("**/admin/import")
        self.page.locator("input[type=file]").set_input_files(path)

    def fill(self, label, value):
        self.page.get_by_label(label).first.fill(value)

    def sees(self, text, within=None):
        place = self.page.get_by_role("region", name=within, exact=True) if within else self.page
        expect(place.get_by_text(text).first).to_be_visible()

    def download(self, role, name):
        with self.page.expect_download() as saved:
            self.page.get_by_role(role, name=name, exact=True).click()
        return saved.value.path().read_bytes()

    def links(self):
        self.open("/admin/people")
        rows = rows_of(self.download("button", "Save the sign-in links").decode())
        return {row["name"]: row["link"].partition("=")[2] for row in rows}

    def look(self, name):
        """The page must fit a phone. With SCREENSHOTS set to a folder, pictures go there."""
        self.page.wait_for_load_state()
        for width in (390, 1280):
            self.page.set_viewport_size({"width": width, "height": 800})
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, name
            if folder := os.environ.get("SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)


def set_up(teacher):
    teacher.page.goto(re.search(r"http\S+invitation=\w+", teacher.server.log)[0])
    teacher.fill("Nickname", "Teacher")
    teacher.fill("Password", PASSWORD)
    teacher.press("Sign up")
    teacher.fill("Title", "AI 101")
    teacher.fill("Text for the front page", "# Welcome\nBeat **greedy** to pass.")
    teacher.look("setup-1")
    teacher.press("Save and go on")
    teacher.page.get_by_label("Who may join").select_option(index=1)
    teacher.look("setup-2")
    teacher.press("Save and go on")
    teacher.fill("Deadline", "2099-07-01T23:59")
    expect(teacher.page.get_by_label("Time zone")).to_have_value("Europe/Warsaw")
    teacher.look("setup-3")
    teacher.press("Save and go on")
    teacher.fill("Seats at a table", "6")
    teacher.fill("Milliseconds for each decision", "2000")
    teacher.press("Finish")
    expect(teacher.page.locator("label", has_text="Seats")).to_contain_text("not 6.")
    teacher.look("setup-4")
    teacher.fill("Seats at a table", "2")
    teacher.press("Finish")
    teacher.sees("The contest is set up.")
    contest = ok(teacher.server.stranger().get("/api/v1/contest"))
    assert [contest[key] for key in ("title", "phase", "seats", "move_ms", "deadline")] == [
        *("AI 101", "open", 2, 2000),
        "2099-07-01T23:59:00+02:00",
    ]


def import_the_list(teacher, folder):
    (path := folder / "class.csv").write_bytes(FIRST_LIST.encode("cp1252"))
    teacher.choose(path)
    teacher.sees("Inés Muńoz", within="New")
    teacher.page.get_by_label("Encoding").last.select_option("cp1252")
    teacher.sees("Inés Muñoz", within="New")
    teacher.page.get_by_label("Meaning of Numer").select_option("student_id")
    teacher.sees("im@x.org · 007 · Rysie", within="New")
    assert teacher.server.club.count("accounts") == 1
    teacher.press("Confirm the import")
    teacher.sees("The list is imported: 5 new accounts, 0 known, 3 teams.")


def correct_the_list(teacher, folder):
    book = Workbook()
    for row in CORRECTED:
        book.active.append(row)
    book.save(path := folder / "class.xlsx")
    teacher.choose(path)
    teacher.sees("Adam Gone (ag@x.org, 011) has the same student ID", within="In conflict")
    expect(teacher.page.get_by_role("button", name="Confirm the import")).to_be_disabled()
    teacher.look("import-conflict")
    teacher.page.get_by_label("Line 6").select_option("new")
    teacher.page.get_by_label("Take Adam Gone out").check()
    teacher.sees("Team: Rysie → Team #1. They keep their bots.", within="Moved")
    teacher.sees("Email: wrong@x.org → ew@x.org.", within="Changed")
    teacher.look("import")
    teacher.press("Confirm the import")
    teacher.sees("The list is imported: 1 new account, 4 known, 3 teams.")
    teacher.look("people")


def join(server, link):
    student = server.stranger()
    student.joined = student.post("/api/v1/session/link", json={"link": link, "password": PASSWORD})
    return student


def close_and_extend(teacher, jan, ewa, folder):
    teacher.open("/admin/settings")
    teacher.fill("Deadline", "2020-01-15T09:00")
    teacher.press("Save the settings")
    teacher.sees("The settings are saved.")
    teacher.look("settings")
    teacher.open("/admin/people")
    teacher.follow("Ewa Wilk")
    teacher.sees("An extension covers the whole team Sowy")
    teacher.fill("Until", "2020-01-17T12:00")
    teacher.press("Extend")
    teacher.sees("is in the past")
    teacher.fill("Until", "2099-01-17T12:00")
    teacher.press("Extend")
    teacher.sees("The whole team Sowy (1 member) may submit until 2099-01-17 12:00:00 CET.")
    teacher.look("account")
    teacher.follow("Sowy")
    teacher.look("team")
    assert "You have an extension" in ewa.get("/my").text
    enter(ewa, sdk_bot(folder / "owl.py", PLAYS))
    assert "The deadline was" in jan.post("/api/v1/submissions?filename=a.py", content="").text
    assert jan.post("/api/v1/me/deletion", json={"password": PASSWORD}).status_code == 202


def disqualify(teacher):
    teacher.open("/admin/bots")
    teacher.sees("It imports the bundled bot greedy")
    teacher.look("bots")
    teacher.follow("Koty/clone v1")
    teacher.page.get_by_text("Disqualify it").click()
    teacher.fill("Why", "It is the bundled bot.")
    teacher.look("bot")
    teacher.press("Disqualify")
    teacher.sees("Disqualified.")
    assert "the bots below it move up" in teacher.asked[-1]


def start_finals(teacher, name, games, trial=False):
    teacher.open("/admin/finals")
    teacher.fill("Name", name)
    teacher.fill("Games for each bot", str(games))
    teacher.page.get_by_label("A trial").set_checked(trial)
    teacher.press("Run the finals")


def check_the_grades(teacher, standings):
    teacher.open("/admin/grades")
    teacher.look("grades")
    rows = rows_of(teacher.download("link", "Download CSV").decode())
    keys = ("name", "email", "student_id", "team", "status", "bot", "games", "note")
    assert [tuple(row[key] for key in keys) for row in rows] == [
        ("Ewa Wilk", "ew@x.org", "009", "Sowy", "playing", "owl", "8", ""),
        ("Inés Muñoz", "im@x.org", "007", "Team #1", "playing", "lynx", "8", ""),
        ("Jan Nowak", "jn@x.org", "008", "Team #1", "playing", "lynx", "8", ""),
        ("'+Ola Żak", "oz@x.org", "11", "", "never submitted", "", "", ""),
        (
            *("Piotr Kot", "pk@x.org", "010", "Koty", "disqualified", "", ""),
            "clone is disqualified: It is the bundled bot.",
        ),
    ]
    teams = [bot for bot in standings if bot["owner"]]
    for row in rows[:3]:
        [(place, bot)] = [(n, b) for n, b in enumerate(teams, 1) if b["owner"] == row["team"]]
        figures = [float(row[key]) for key in ("team_rank", "rank", "rating")]
        assert figures == [place, bot["rank"], round(bot["rating"], 4)]
    assert {row["source"] for row in rows} == {"The real one (published, 4 rounds)"}
    book = load_workbook(io.BytesIO(teacher.download("link", "Download .xlsx")))
    headings, *cells = book.active.values
    assert list(headings) == list(rows[0])
    assert [(row[0], row[2], str(row[5] or "")) for row in cells] == [
        (row["name"].lstrip("'"), row["student_id"], row["team_rank"]) for row in rows
    ]


@postgres_is_long
def test_a_course_from_the_set_up_to_the_grades(tmp_path, new_database):
    club, hold = Club(tmp_path, new_database()), tmp_path / "hold"
    club.withdraw("saboteur")
    waits = WAITS.format(hold=str(hold))
    with chromium() as browser:
        with Server(club) as server:
            set_up(teacher := Teacher(browser, server))
            import_the_list(teacher, tmp_path)
            links = teacher.links()
            jan, piotr = (join(server, links[name]) for name in ("Jan Nowak", "Piotr Kot"))
            enter(jan, sdk_bot(tmp_path / "lynx.py", waits, "import os, time"))
            enter(piotr, sdk_bot(tmp_path / "clone.py", PLAYS, "import ryzykanci_bots.greedy_bot"))
            correct_the_list(teacher, tmp_path)
            for name in ("Ewa Wilk", "Adam Gone"):
                assert join(server, links[name]).joined.status_code == 409
            close_and_extend(teacher, jan, join(server, teacher.links()["Ewa Wilk"]), tmp_path)
            disqualify(teacher)

            start_finals(teacher, "Rehearsal", 2, trial=True)
            teacher.sees("finished", within="Rehearsal")
            assert ok(jan.get("/api/v1/contest"))["phase"] == "closed"
            assert "podium" not in jan.get("/finals").text
            teacher.open("/admin")
            teacher.sees("The ladder's ratings, not finals")
            teacher.sees("asks to be deleted")
            teacher.look("overview")

            hold.touch()
            start_finals(teacher, "The real one", 8)
            teacher.sees("running", within="The real one")
            assert ok(jan.get("/api/v1/contest"))["phase"] == "finals running"
            server.kill()
        hold.unlink()
        assert club.count("finals WHERE finished_at IS NULL") == 1

        with Server(club) as server:
            teacher.server = server
            teacher.open("/admin/finals")
            teacher.sees("finished", within="The real one")
            teacher.press("Publish", within="The real one")
            teacher.sees("published", within="The real one")
            teacher.look("finals")
            teacher.open("/")
            teacher.sees("The results are published.")
            expect(teacher.page.locator(".about strong")).to_have_text("greedy")
            teacher.look("front")
            teacher.follow("See the results")
            teacher.look("results")
            standings = ok(server.stranger().get("/api/v1/finals/standings"))["items"]
            assert {bot["name"] for bot in standings} == {"random", "greedy", "lynx", "owl"}
            check_the_grades(teacher, standings)

            teacher.open("/admin/record")
            teacher.look("record")
            for what in ("Published the results", "Disqualified a bot", "Took a person out"):
                expect(teacher.page.get_by_role("row", name=what)).to_contain_text("Teacher")
            teacher.open("/admin")
            sources = zipfile.ZipFile(io.BytesIO(teacher.download("link", "Sources"))).namelist()
            assert [name for name in sources if re.match(r"sources/Sowy.*/v1/owl\.py", name)]
            (tmp_path / "backup.zip").write_bytes(teacher.download("link", "Backup"))
            # The only errors are the two refusals above, and any polling during the restart.
            assert len([e for e in teacher.page.errors if "net::ERR" not in e]) == 2
    restored = Club.restored(tmp_path, tmp_path / "backup.zip")
    assert [run["state"] for run in restored.json("runs")["runs"]] == ["published", "finished"]
    assert restored.problems() == []
