"""Named runs of the finals, who plays in them, publishing, and the grades that come of it."""

import io
import json
import signal

import pytest
from openpyxl import load_workbook

from courses import Course, rows_of
from helpers import eventually, start
from ladders import Club, plan
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db.models import Finals, Kind
from ryzykanci_referee.ladder.maintenance.account_deletion import delete_own_account, erase_team
from ryzykanci_referee.ladder.people import accounts, owners, teams
from ryzykanci_referee.ladder.play.matches import play_planned
from ryzykanci_referee.ladder.results.spreadsheets import workbook
from ryzykanci_referee.ladder.results.storing import store_match

CLASS = """name,email,student id,team
Anna Lis,,007,Rysie
=Jan Nowak,jn@x.org,008,Rysie
Ewa Wilk,ew@x.org,009,Sowy
Piotr Kot,pk@x.org,010,Koty
Ola Żak,oz@x.org,011,
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Koty was benched for copying, and Sowy for crashing. Rysie has two bots."""
    club = Club(tmp_path_factory.mktemp("runs"))
    club.set(seats=2)
    club.withdraw("saboteur", "random")
    Course(club).enrol(CLASS)
    for team, bot in (("Rysie", "lynx"), ("Rysie", "cub"), ("Sowy", "owl"), ("Koty", "clone")):
        club.add(team, club.bot(bot))
    club.do("bench", "clone", "--reason", "Copied.")
    with club.open().writing() as session:
        owners.bench(owners.find_labelled(session, "owl").active, "It forfeited.")
    club.do("finals", "--games-each", 2)
    return club


@pytest.fixture
def course(played, tmp_path):
    return Course(played.copied(tmp_path))


def by_name(course):
    return {row["name"]: row for row in course.grades()}


def test_the_export_has_a_row_for_each_person(course, tmp_path):
    assert "from: Finals 1 (finished, 1 round)" in course.club.do("export", tmp_path / "o").stdout
    rows = json.loads((tmp_path / "o/people.json").read_text("utf-8"))
    assert [list(row.values())[:5] for row in rows] == [
        ["Anna Lis", "", "007", "Rysie", "playing"],
        ["Ewa Wilk", "ew@x.org", "009", "Sowy", "benched"],
        ["=Jan Nowak", "jn@x.org", "008", "Rysie", "playing"],
        ["Ola Żak", "oz@x.org", "011", "", "never submitted"],
        ["Piotr Kot", "pk@x.org", "010", "Koty", "left out"],
    ]
    assert list(rows[0])[:4] == ["name", "email", "student_id", "team"]
    notes = ["", "owl was benched: It forfeited.", "", "", "clone was left out: Copied."]
    assert [row["note"] for row in rows] == notes
    finals = json.loads((tmp_path / "o/finals.json").read_text("utf-8"))
    assert {row["name"] for row in finals} == {"greedy", "lynx", "cub", "owl"}
    order = list(dict.fromkeys(row["owner"] for row in finals if row["owner"]))
    for row in rows[:3]:
        best = next(bot for bot in finals if bot["owner"] == row["team"])
        assert (row["team_rank"], row["rank"]) == (1 + order.index(row["team"]), best["rank"])
    assert rows[4]["team_rank"] is rows[4]["rank"] is None
    for name in ("people", "owners", "finals"):
        table = rows_of((tmp_path / f"o/{name}.csv").read_text("utf-8"))
        assert {row["source"] for row in table} == {"Finals 1 (finished, 1 round)"}
    assert rows_of((tmp_path / "o/people.csv").read_text("utf-8"))[2]["name"] == "'=Jan Nowak"
    sheet = list(load_workbook(tmp_path / "o/people.xlsx").active.values)
    assert sheet[0] == tuple(rows[0]) and sheet[3][:4] == ("=Jan Nowak", "jn@x.org", "008", "Rysie")


def test_names_stay_text_in_a_workbook():
    texts = ["=1+1", "007", "#N/A", "1/2", "TRUE", "+48", "a\x01\uffff"]
    book = load_workbook(io.BytesIO(workbook([{"name": text, "rank": 1} for text in texts])))
    cells = list(book.active.iter_rows(min_row=2))
    assert [name.value for name, _ in cells] == [*texts[:-1], "a\ufffd"]
    assert {(name.data_type, rank.data_type) for name, rank in cells} == {("s", "n")}


def test_a_trial_and_an_unfinished_run_leave_the_grades_alone(course, tmp_path):
    before = course.grades()
    assert course.club.json("finals", "--trial", "--games-each", 2)["run"] == "Trial 1"
    assert course.grades() == before
    course.club.do("finals", "--name", "Again", "--games-each", 2)
    assert course.grades()[0]["source"] == "Again (finished, 1 round)"
    course.club.sql("UPDATE finals SET finished_at = NULL WHERE name = 'Again'")
    assert course.grades() == before
    assert [
        (r["name"], r["state"], r["gives_grades"]) for r in course.club.json("runs")["runs"]
    ] == [
        ("Again", "stopped", False),
        ("Trial 1", "finished", False),
        ("Finals 1", "finished", True),
    ]
    said = course.club.do("export", tmp_path / "o", "--run", "trial 1").stdout
    assert "Trial 1 (trial, finished, 1 round)" in said
    assert "already" in course.club.do("finals", "--name", "again", "--new", status=1).stderr


def test_a_trial_never_touches_the_real_run(course):
    said = course.club.do("finals", "--trial", "--name", "Finals 1", status=1).stderr
    assert "Finals 1 is not a trial" in said
    course.club.sql("UPDATE finals SET trial = true")
    assert "is a trial" in course.club.do("publish", "Finals 1", status=1).stderr


def test_a_finished_run_that_is_played_on_says_so_and_is_unfinished_until_it_ends(course):
    run = start(*course.club.words("finals", "--games-each", 5000, "--jobs", 1))
    eventually(lambda: course.club.count("finals WHERE rounds > 1"), 300)
    run.send_signal(signal.SIGINT)
    assert "Finals 1 is finished. If it is resumed" in run.communicate()[1]
    assert course.grades()[0]["source"].startswith("Finals 1 (unfinished")


def test_a_bench_after_the_finals_keeps_the_rank_and_is_marked(course):
    course.club.do("unbench", "owl")
    before = by_name(course)["Ewa Wilk"]
    assert (before["status"], before["note"]) == ("playing", "")
    course.club.do("bench", "owl", "--reason", "Slow.")
    marked = {"status": "benched", "note": "owl was benched: Slow."}
    assert by_name(course)["Ewa Wilk"] == before | marked


def test_a_team_that_enters_again_after_a_ruling_is_named_before_the_finals(course):
    course.club.add("Koty", course.club.bot("renamed"))
    said = course.club.do("finals", "--new", "--estimate").stderr
    assert "Koty/renamed version 1 plays, although you benched or disqualified Koty/clone" in said


def test_a_team_with_no_members_is_shown_while_it_has_a_rank_and_can_be_erased(course):
    course.change("Ewa Wilk", team="Rysie")
    course.club.do("withdraw", "--owner", "Sowy")
    with course.ladder.reading() as session:
        [team] = teams.without_members(session)
    with pytest.raises(Failed, match="has members"):
        erase_team(course.ladder, "an admin", team.id - 1)
    erase_team(course.ladder, "an admin", team.id)
    assert course.club.count("bots WHERE name = 'owl'") == 0 and course.club.problems() == []


def test_resuming_after_a_new_version_says_so(course):
    course.club.add("Rysie", course.club.bot("lynx", top="# Better"))
    course.club.set(move_ms=999)
    said = course.club.do("finals", "--games-each", 2).stderr
    assert "The clock has changed" in said
    assert "Rysie/lynx has version 1 in this run, but 2 now" in said and "add --new" in said


def test_a_disqualified_bot_has_no_rank_and_can_come_back(course):
    before = course.grades()
    course.club.do("disqualify", "owl", "--reason", "Not theirs.")
    rows = by_name(course)
    assert [rows["Ewa Wilk"][key] for key in ("status", "rank", "note")] == [
        "disqualified",
        None,
        "owl is disqualified: Not theirs.",
    ]
    assert rows["Anna Lis"]["team_rank"] == 1
    course.club.add("Sowy", course.club.bot("owl", top="# Again"))
    assert "owl" not in course.club.standings()
    assert course.club.json("finals", "--new", "--estimate")["bots"] == 3
    course.club.do("reinstate", "owl")
    assert course.grades() == [
        row | {"submissions": 2} if row["bot"] == "owl" else row for row in before
    ]


def test_nothing_changes_published_results(course):
    club, ladder = course.club, course.ladder
    club.do("extend", "2099-01-01 12:00 UTC", "--owner", "Rysie")
    club.do("publish", "finals 1")
    before = course.grades()
    assert before[0]["source"] == "Finals 1 (published, 1 round)"

    for words in (
        ("submit", club.bot("lynx", top="# Late"), "--owner", "Rysie"),
        ("withdraw", "--owner", "Rysie", "--bot", "lynx"),
        ("disqualify", "lynx", "--reason", "Late"),
        ("finals",),
    ):
        assert "published" in club.do(*words, status=1).stderr
    assert not delete_own_account(ladder, course.id_of("Ewa Wilk"))
    with ladder.writing() as session:
        accounts.sign_up(session, ladder.settings, "Latecomer", "hash", "")
        owners.bench(owners.find_labelled(session, "lynx").active, "It forfeited.")
        ids = [entry.version_id for entry in session.get_one(Finals, 1).entries]
    # The second round's matches, as if they had been under way.
    for table, pair in enumerate((ids[:2], ids[2:])):
        planned = plan(ladder, pair, kind=Kind.FINALS, finals=(1, 2, table))
        with LocalExecutor(1, LadderBuilds(ladder)) as executor, ladder.writing() as session:
            store_match(session, planned, play_planned(ladder, planned, executor), False)
    club.set(rating="openskill")
    club.do("run", "--games", 8)
    assert club.sql("SELECT value FROM facts WHERE name = 'rating'") == [('"openskill"',)]
    assert course.grades() == before and club.problems() == []

    club.do("unpublish")
    assert club.json("finals", "--games-each", 4)["rounds"] == 2 and club.problems() == []


def test_with_no_finals_the_grades_say_that_they_are_the_ladders(tmp_path):
    course = Course(Club(tmp_path))
    course.club.do("owners", "--add", "Ada")
    [row] = course.grades()
    assert (row["name"], row["source"]) == ("Ada", "The ladder's ratings, not finals")
