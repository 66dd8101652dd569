"""Importing class lists, above all the second one, and editing people."""

from random import Random

import pytest
from openpyxl import Workbook
from sqlalchemy import text as sql

from courses import Course, rows_of
from ladders import Club, postgres_is_long
from ryzykanci_referee.errors import BadInput, Failed
from ryzykanci_referee.ladder.db.models import Account
from ryzykanci_referee.ladder.errors import Overwrites, Stale, WrongFields
from ryzykanci_referee.ladder.maintenance.account_deletion import delete_account
from ryzykanci_referee.ladder.people import accounts, editing, teams
from ryzykanci_referee.ladder.people.actions import SHELL

HEAD = "name,email,student id,team\n"
ANNA, JAN, EWA = "Anna Lis,al@x.org,012345", "Jan Nowak,jn@x.org,012346", "Ewa Wilk,ew@x.org,012347"


def listed(*lines):
    return HEAD + "\n".join(lines)


@pytest.fixture
def course(tmp_path):
    course = Course(Club(tmp_path))
    course.enrol(listed(f"{ANNA},Rysie", f"{JAN},Rysie", f"{EWA},Sowy"))
    course.give_bot("Anna Lis", "lynx", 30)
    course.give_bot("Ewa Wilk", "owl", 20)
    return course


BEFORE = {
    "Anna Lis": ("Rysie", "lynx"),
    "Jan Nowak": ("Rysie", "lynx"),
    "Ewa Wilk": ("Sowy", "owl"),
}


def told(outcome):
    return {
        change.person.name: (change.kind, " ".join(change.effects)) for change in outcome.changes
    }


def test_an_id_that_only_counts_rows_takes_over_no_account(tmp_path):
    club, head = Club(tmp_path), "ID,Start time,Email,Name,Team\n"
    first, second = tmp_path / "lab1.csv", tmp_path / "lab2.csv"
    first.write_text(f"{head}1,9:00,al@x.org,Anna Lis,Rysie\n2,9:02,jn@x.org,Jan Nowak,Rysie\n")
    second.write_text(f"{head}1,9:00,ew@x.org,Ewa Wilk,Sowy\n2,9:02,pk@x.org,Piotr Kot,Sowy\n")
    club.do("class-list", first)
    before = club.sql("SELECT * FROM accounts")
    why = "Anna Lis (al@x.org, 1) has the same student ID, but another email and name."
    assert f"Line 2: {why}" in club.do("class-list", second, status=2).stderr
    shown = club.do("class-list", second, "--dry-run", status=2).stdout
    assert f"Conflict: line 2, Ewa Wilk. {why}" in shown

    shown = club.do("class-list", second, "--column", "id=ignore", "--dry-run").stdout
    assert "New: Ewa Wilk, ew@x.org, in Sowy." in shown and "Missing: Anna Lis, al@x.org" in shown
    assert club.sql("SELECT * FROM accounts") == before and club.count("actions") == 1
    links = rows_of(club.do("class-list", second, "--new", 2, "--skip", 3).stdout)
    assert [row["name"] for row in links] == ["Ewa Wilk"]
    assert club.sql("SELECT * FROM accounts WHERE id < 3 ORDER BY id") == before
    assert "1 new account, 1 known" in club.do("class-list", second, "--new", 3).stderr


def test_the_command_reads_a_workbook_and_takes_another_encoding(tmp_path):
    club, book = Club(tmp_path), Workbook()
    for row in (["Name", "Student ID"], ["Łucja Żak", 7]):
        book.active.append(row)
    book.save(path := tmp_path / "class.xlsx")
    [row] = rows_of(club.do("class-list", path).stdout)
    assert (row["name"], row["student_id"]) == ("Łucja Żak", "7")
    (path := tmp_path / "class.csv").write_bytes("name,email\nSøren Bæk,sb@x.org".encode("cp1252"))
    assert "Windows-1250" in club.do("class-list", path, "--dry-run").stdout
    shown = club.do("class-list", path, "--dry-run", "--encoding", "cp1252").stdout
    assert "Windows-1252" in shown and "New: Søren Bæk" in shown


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        (listed("Anna Lis,al@x.org,12345"), None),
        ("name,student id\nAnna Lis,12345", None),
        ("name\nAnna Lis", None),
        (listed("Anna Lis,al@x.org,999"), "Student ID: 012345 → 999."),
        (listed("Anna Kos,al@x.org,012345"), "Name: Anna Lis → Anna Kos."),
        ('name,email\n"Lis, Anna Maria",al@x.org', "Name: Anna Lis → Lis, Anna Maria."),
        (listed("Anna Lis,AL@x.org,012345"), "Email: al@x.org → AL@x.org."),
    ],
)
def test_someone_is_recognised(course, text, effect):
    done = course.enrol(text)
    assert done.lines == {2: 1} and [c.effects for c in done.changes] == [[effect]] * bool(effect)
    assert course.club.count("accounts") == 3
    assert effect or course.club.count("accounts WHERE student_id = '012345'") == 1


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name,student id\nAnna Lis,999", "same name, but another student ID"),
        ("name,email\nAnna Lis,other@x.org", "same name, but another email"),
        ("name,email\nPiotr Kot,al@x.org", "same email, but another name"),
        (listed("Anna Lis,jn@x.org,012345"), "Jan Nowak (jn@x.org, 012346) has the same email"),
        (listed(",al@x.org,", ",,12345"), "both fit Anna Lis"),
        (listed("Piotr Kot,,,a/b"), "cannot contain /"),
    ],
)
def test_a_doubt_is_a_conflict_and_cannot_be_confirmed(course, text, why):
    shown = course.preview(text)
    assert why in shown.conflicts[0].why and shown.changes == []
    with pytest.raises(BadInput, match="Nothing was imported"):
        course.preview(text, shown.fingerprint)
    assert course.teams() == BEFORE


def test_a_namesake_with_another_email_and_id_is_new(course):
    assert told(course.enrol(listed("Anna Lis,al2@x.org,555"))) == {"Anna Lis": ("new", "")}


def test_someone_who_is_missing_can_be_taken_out_and_come_back(course):
    shorter, jan = listed(f"{ANNA},Rysie", f"{EWA},Sowy"), course.id_of("Jan Nowak")
    assert [member.name for member in course.enrol(shorter).missing] == ["Jan Nowak"]
    assert course.teams() == BEFORE
    assert told(course.enrol(shorter, take_out=[jan]))["Jan Nowak"][0] == "taken out"
    assert course.teams().keys() == {"Anna Lis", "Ewa Wilk"}
    with course.ladder.reading() as session:
        account = session.get_one(Account, jan)
        assert account.blocked and account.owner.bots == []
    assert course.preview(shorter).missing == []
    assert "back in the course" in told(course.enrol(listed(f"{JAN},Rysie")))["Jan Nowak"][1]
    assert course.teams() == BEFORE and course.club.count("accounts WHERE blocked") == 0


@pytest.mark.parametrize(
    ("teams", "after"),
    [
        (("Team #1", "Team #1", "Sowy"), [("Team #1", "lynx")] * 2 + [("Sowy", "owl")]),
        (("Rysie", "Rysie", "Rysie"), [("Rysie", "lynx")] * 3),
        (("Rysie", "Sowy", "Rysie"), [("Rysie", "lynx"), ("Sowy", "owl"), ("Rysie", "lynx")]),
        (("Sowy", "Sowy", "Rysie"), [("Sowy", "lynx")] * 2 + [("Rysie", "owl")]),
        (("Sowy", "Sowy", "Koty"), [("Sowy", "lynx")] * 2 + [("Koty", "owl")]),
        (("Rysie", "Koty", "Koty"), [("Rysie", "lynx"), ("Koty", "owl"), ("Koty", "owl")]),
    ],
    ids=["rename", "only member", "swap two", "swap names", "chain", "join"],
)
def test_teams_change_and_change_back(course, teams, after):
    done = course.enrol(listed(*map("{},{}".format, (ANNA, JAN, EWA), teams)))
    assert course.teams() == dict(zip(BEFORE, after, strict=True))
    regraded = {name for name, (_, bot) in course.teams().items() if bot != BEFORE[name][1]}
    assert {name for name, (_, words) in told(done).items() if "grade" in words} == regraded
    assert [w.startswith("Sowy is left") for w in done.warnings] == [True] * (len(set(teams)) == 1)
    if teams[1] != "Koty":  # There Jan has a share in the owl, and takes no bot back.
        course.enrol(listed(f"{ANNA},Rysie", f"{JAN},Rysie", f"{EWA},Sowy"))
        assert course.teams() == BEFORE


def test_a_rename_that_leaves_a_member_behind_warns(course):
    text = listed(f"{ANNA},Żbiki")
    [warning] = course.preview(text).warnings
    assert warning.startswith("Anna Lis will have no bot. The bots stay with Rysie")
    assert course.enrol(text, take_out=[course.id_of("Jan Nowak")]).warnings == []
    assert course.teams()["Anna Lis"] == ("Żbiki", "lynx")


def test_the_link_that_went_to_a_wrong_address_is_dead(course, tmp_path):
    (path := tmp_path / "class.csv").write_text(listed(ANNA, JAN))
    old = [
        row["link"].partition("=")[2] for row in rows_of(course.club.do("class-list", path).stdout)
    ]
    path.write_text(listed(ANNA.replace("al@", "anna@"), JAN))
    assert "links stop working" in course.club.do("class-list", path).stderr
    with course.ladder.reading() as session:
        assert accounts.linked_account(session, old[1]).name == "Jan Nowak"
        with pytest.raises(Failed):
            accounts.linked_account(session, old[0])


@pytest.mark.parametrize("by_nickname", [True, False])
def test_someone_who_joined_by_invitation_is_matched_and_keeps_their_bot(course, by_nickname):
    with course.ladder.writing() as session:
        number = accounts.add_account(session, "Kot").id
    course.give_bot("", "cat")
    text = f"name,nickname,team\nPiotr Kot,{'kot' * by_nickname},Koty"
    done = course.enrol(text, decisions={} if by_nickname else {2: number})
    assert "This is the account Kot." in told(done)["Piotr Kot"][1]
    assert course.teams() == BEFORE | {"Piotr Kot": ("Koty", "cat")}


def test_a_second_labs_team_of_the_same_name_is_not_merged_in_silence(course):
    shown = course.preview(listed("Piotr Kot,pk@x.org,1,Rysie"))
    assert "They join Anna Lis and Jan Nowak." in told(shown)["Piotr Kot"][1]
    [warning] = shown.warnings
    assert warning.startswith("Rysie exists already, and none of its members is on this list")
    assert course.preview(listed("Piotr Kot,pk@x.org,1,Rysie", ANNA)).warnings == []


def test_a_listed_person_who_signed_up_alone_replaces_their_unused_account(course):
    with course.ladder.writing() as session:
        number = accounts.add_account(session, "Janek").id
    done = course.enrol(listed(JAN), decisions={2: number})
    assert [change.kind for change in done.changes] == ["taken out", "moved"]
    assert course.teams() == BEFORE and course.id_of("Jan Nowak") == number
    assert course.preview(listed(JAN)).lines == {2: number}


def test_bringing_a_bot_into_a_team_says_that_it_stays_there(course):
    course.enrol(listed("Piotr Kot,,,Koty", "Ola Żak,,,"))
    course.give_bot("Ola Żak", "toad")
    assert "become the team's" in told(course.change("Ola Żak", team="Koty"))["Ola Żak"][1]


def test_a_deleted_persons_details_leave_the_entries_about_others(course):
    course.enrol(listed("Anna Lis,jn@x.org,012345", "Jan Nowak,al@x.org,012346", f"{EWA},Rysie"))
    delete_account(course.ladder, SHELL, course.id_of("Jan Nowak"))
    record = str(course.club.sql("SELECT detail FROM actions"))
    assert "Anna Lis" in record and "al@x.org" not in record and "Nowak" not in record


def test_a_stale_preview_is_not_applied(course):
    text = listed(f"{JAN},Sowy")
    shown = course.preview(text)
    course.change("Jan Nowak", team="Koty")
    with pytest.raises(Stale):
        course.preview(text, shown.fingerprint)
    assert course.teams()["Jan Nowak"] == ("Koty", None)


def test_editing_a_person(course):
    anna = course.id_of("Anna Lis")
    with pytest.raises(WrongFields) as refused:
        course.edit(anna, name="Ania", email="JN@x.org", student_id="012347", team="a/b")
    assert refused.value.fields.keys() == {"email", "student_id", "team"}
    assert not course.edit(anna, name="Ania").applied and course.teams() == BEFORE
    course.change("Anna Lis", email="anna@x.org")
    with pytest.raises(Overwrites, match="Someone has changed email"):
        course.edit(anna, seen={"email": "al@x.org"}, email="ania@x.org")

    assert (
        "no longer comes from Rysie/lynx" in told(course.change("Anna Lis", team=""))["Anna Lis"][1]
    )
    course.change("Ewa Wilk", team="", nickname="Ewa")
    assert course.teams() == BEFORE | {"Anna Lis": ("", None), "Ewa Wilk": ("", "owl")}


def test_a_deletion_erases_the_bots_that_were_left_behind_and_the_record(course):
    course.change("Ewa Wilk", team="", nickname="Wilczyca")
    course.change("Ewa Wilk", team="Rysie")
    course.change("Ewa Wilk", nickname="Wadera")
    assert course.teams()["Ewa Wilk"] == ("Rysie", "lynx") and len(course.grades()) == 3
    delete_account(course.ladder, SHELL, course.id_of("Ewa Wilk"))
    stored = str([course.club.sql(f"SELECT * FROM {t}") for t in ("owners", "bots", "actions")])
    assert [word for word in ("Wil", "Wadera", "owl", "lynx") if word in stored] == ["lynx"]


NAMES = [
    f"{first} {last}" for first in ("Anna", "Piotr", "Zofia") for last in ("Lis", "Nowak", "Wilk")
]
TEAMS = ("Rysie", "Sowy", "Koty", "Łosie", "")


def state_of(course):
    """By account id, straight from the tables: the details, the bots, and the row of the grades."""
    graded = {r["nickname"]: (r["bot"], r["rating"], r["team_rank"]) for r in course.grades()}
    query = (
        "SELECT a.id, a.name, email, student_id, CASE WHEN team THEN o.name ELSE '' END, "
        "taken_out, o.id, nickname FROM accounts a JOIN owners o ON o.id = owner_id"
    )
    with course.ladder.reading() as session:
        bots, people = (
            session.execute(sql(q)).all() for q in ("SELECT owner_id, id FROM bots", query)
        )
    return {
        number: (*details, {b for o, b in bots if o == owner}, graded.get(nickname))
        for number, *details, owner, nickname in people
    }


def random_step(course, random):
    """A function that previews with "", and applies with a fingerprint."""
    ids = list(state_of(course))
    if ids and random.random() < 0.35:
        number = random.choice(ids)
        values = random.choice(
            [{"team": random.choice(TEAMS)}] * 3 + [{"email": f"{random.random()}@x.org"}, None]
        )

        def take_out(confirmed):
            with course.ladder.writing() as session:
                return editing.take_out(session, SHELL, number, confirmed)

        return (lambda confirmed: course.edit(number, confirmed, **values)) if values else take_out

    def slip(right, *wrong):
        return random.choice(wrong) if random.random() < 0.15 else right

    lines = [
        f"{slip(NAMES[n], 'Ola Kot', '')},{slip(f'p{n}@x.org', f'q{n}@x.org', f'r{line}@x.org')},"
        f"{slip(f'0{n}1', f'{n}1', f'{line}', '')},{random.choice(TEAMS)}"
        for line, n in enumerate(random.sample(range(len(NAMES)), random.randint(1, len(NAMES))))
    ]
    text, take_out = listed(*lines), [number for number in ids if random.random() < 0.2]
    decisions = {}
    for _ in range(4):
        for conflict in course.preview(text, decisions=decisions).conflicts:
            fresh = conflict.person.line not in decisions
            options = [*conflict.candidates, "new"] if fresh else ["skip"]
            decisions[conflict.person.line] = random.choice(options)
    return lambda confirmed: course.preview(text, confirmed, decisions=decisions, take_out=take_out)


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 7))]
)
@postgres_is_long
def test_nobody_gains_or_loses_what_the_preview_did_not_show(tmp_path, new_database, seed):
    course, random, seen = Course(Club(tmp_path, new_database())), Random(seed), set()
    for step in range(40):
        if step % 6 == 2 and course.club.count(f"accounts WHERE name = '{NAMES[step % 9]}'") == 1:
            course.give_bot(NAMES[step % 9], f"bot {step}", 20 + step)
        before = state_of(course)
        try:
            act = random_step(course, random)
            shown = act("")
            assert state_of(course) == before
            if random.random() < 0.25:  # Another admin is quicker.
                other = random_step(course, random)
                other(other("").fingerprint)
                before = state_of(course)
            act(shown.fingerprint)
        except (BadInput, Stale) as refusal:
            seen.add(type(refusal))
            assert state_of(course) == before
            continue
        after = state_of(course)

        def described(member):
            details = member.name, member.email, member.student_id, member.team, member.taken_out
            return (*details, set(member.bots))

        old = {c.person.account_id: described(c.person) for c in shown.changes if c.kind != "new"}
        new = [described(c.person) for c in shown.changes if c.kind == "new"]
        assert {n: after[n][:-1] for n in before if after[n] != before[n]} == old
        assert [after[n][:-1] for n in sorted(after.keys() - before.keys())] == new
        for change in shown.changes:
            if (n := change.person.account_id) and after[n][-1] != before[n][-1]:
                seen.add("a grade")
                assert change.kind == "taken out" or any(
                    word in str(change) for word in ("grade", "back in the course")
                )
        emails = [state[1] for state in after.values() if state[1]]
        assert len(set(emails)) == len(emails)
        seen |= {change.kind for change in shown.changes}
    assert seen >= {"new", "changed", "moved", "taken out", "a grade", Stale}


def test_renaming_a_team_by_hand(course):
    with course.ladder.writing() as session:
        team = session.get_one(Account, 1).owner
        with pytest.raises(BadInput, match="sowy exists already"):
            teams.rename_team(session, team, "sowy")
        with pytest.raises(BadInput, match="looks like a deleted account"):
            teams.rename_team(session, team, "Deleted #3")
        teams.rename_team(session, team, "Team #1")
    assert course.teams()["Jan Nowak"] == ("Team #1", "lynx")
