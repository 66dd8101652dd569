"""Which version plays, and why not, on the command line."""

import shlex
from datetime import timedelta

import pytest

from helpers import command
from ladders import PLAYS, Club, plan, planned_and_played
from ryzykanci_referee.ladder.db.models import Kind, Version
from ryzykanci_referee.ladder.moments import now
from ryzykanci_referee.ladder.people import owners
from ryzykanci_referee.ladder.results.storing import LOGS_KEPT, store_match
from ryzykanci_referee.ladder.views.paging import Paging

ADA = ("--owner", "Ada")
FIRST, SECOND = 4, 5


def version(club, number):
    return club.bot("mine", PLAYS, f"print('I am {number}')")


@pytest.fixture(scope="module")
def entered(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("lineup"))
    for number in (1, 2):
        club.add("Ada", version(club, number))
    return club


@pytest.fixture
def club(entered, tmp_path):
    return entered.copied(tmp_path)


def bench(club, version_id):
    with club.open().writing() as session:
        owners.bench(session.get_one(Version, version_id), "It forfeited.")


def states(club):
    rows = club.json("versions", *ADA)["versions"]
    return [(row["name"], row["version"], row["state"]) for row in rows]


def lineup(club):
    return club.json("versions", *ADA)["lineup"]


def flat(text):
    return " ".join(text.split())


def test_an_upload_with_another_name_can_be_the_next_version(club):
    said = club.do("submit", club.bot("mine-v3"), *ADA, "--replaces", "MINE").stdout
    assert "mine version 3 plays from now on." in said and "--replaces" not in said
    refused = club.do("submit", club.bot("x"), *ADA, "--replaces", "nine", status=2).stderr
    assert "no bot called nine to replace. Choose one of: mine." in flat(refused)

    said = flat(club.do("submit", club.bot("strategy"), *ADA).stdout)
    assert "It is a new bot, and does not replace mine." in said and "--replaces NAME" in said
    assert states(club)[2:] == [("mine", 3, "playing"), ("strategy", 1, "playing")]


def test_with_one_bot_each_the_name_is_kept_if_asked(club):
    club.set(bots_per_owner=1)
    club.do("submit", club.bot("Archive"), *ADA, "--replaces", "mine")
    assert states(club)[-1] == ("mine", 3, "playing") and not lineup(club)["may_add"]
    refused = club.do("submit", club.bot("x"), *ADA, "--replaces", "", status=1).stderr
    assert "can only replace mine" in flat(refused)


@pytest.mark.parametrize("more", [(), ("--dry-run",)])
def test_benched_code_is_refused_and_the_working_version_plays_on(club, more):
    bench(club, FIRST)
    said = flat(club.do("submit", version(club, 1), *ADA, *more, status=1).stdout)
    assert "code of mine version 1 again" in said and "by the ladder: It forfeited." in said
    assert "Still playing: mine version 2." in said
    assert states(club) == [("mine", 1, "benched"), ("mine", 2, "playing")]


def test_a_benched_version_cannot_be_chosen_until_it_is_off_the_bench(club):
    bench(club, FIRST)
    assert "version 2 plays on" in flat(club.do("use", 1, *ADA, status=1).stderr)
    assert "replaced by version 2" in club.do("unbench", "mine", "--version", 1).stdout
    club.do("use", 1, *ADA)
    assert states(club) == [("mine", 1, "playing"), ("mine", 2, "replaced")]


def test_a_rejection_beside_a_benched_version_tells_the_way_back(club):
    bench(club, SECOND)
    said = club.do("submit", club.bot("mine", "oops"), *ADA, status=1).stdout
    assert (
        "Still playing: nothing. mine version 2 is benched by the ladder: It forfeited. "
        "Submit a fixed version, or go back to version 1."
    ) in flat(said)
    assert "Ada: mine (benched)" in club.do("owners").stdout
    assert [each["status"] for each in lineup(club)["submissions"]] == ["rejected"]
    command(*shlex.split(flat(said).partition("To go back: ryzykanci ")[2]))
    assert states(club) == [("mine", 1, "playing"), ("mine", 2, "benched")]


def test_each_state_of_a_bot_has_its_reason_and_its_advice(club):
    def shown():
        [bot] = lineup(club)["bots"]
        return bot["state"], bot["summary"], bot["go_back_to"] and bot["go_back_to"]["version"]

    assert shown() == ("playing", "mine version 2 plays.", None)
    club.do("withdraw", *ADA)
    assert shown() == ("withdrawn", "mine is withdrawn. You can bring back version 2.", 2)
    club.do("use", 2, *ADA)
    club.do("disqualify", "mine", "--reason", "Copied")
    assert shown() == ("disqualified", "mine is disqualified: Copied.", None)
    club.do("reinstate", "mine")

    bench(club, SECOND)
    club.set(deadline=(now() - timedelta(hours=1)).isoformat())
    _, summary, back = shown()
    assert "still in any new finals. Only the organiser can" in summary and back is None
    assert "The deadline was" in club.do("versions", *ADA).stdout
    club.do("bench", "mine", "--reason", "Too slow.")
    assert "by the organiser: Too slow. It is left out of any new finals." in shown()[1]

    club.set(deadline="")
    assert shown()[2] == 1
    bench(club, FIRST)
    assert shown()[1].endswith("Too slow. Submit a fixed version.") and shown()[2] is None


def test_each_state_of_a_submission_says_what_would_play(club):
    def shown():
        return [each["summary"].partition(", ")[2] for each in lineup(club)["submissions"]]

    club.queue("Ada", version(club, 3))
    waits = club.queue("Ada", club.bot("other"))
    club.sql("UPDATE submissions SET status = 'waiting' WHERE id = :id", id=waits)
    assert shown() == [
        "mine, is in the queue. If it passes, it plays as the next version of mine.",
        "other, waits for packages that the server lacks. If it passes, it plays as a new bot.",
    ]
    assert lineup(club)["names"] == ["mine", "other"]
    club.do("use", 1, *ADA)
    assert "it is kept but does not play" in shown()[0]


def test_practice_names_each_version_and_keeps_the_yardsticks(club):
    said = club.do("practice", *ADA, "--against-version", 1, "--yardsticks", "--deals", 1).stdout
    wins = dict(
        club.sql("SELECT version_id, sum(won) FROM seats GROUP BY version_id"),
    )
    assert wins.keys() == {1, 2, FIRST, SECOND}
    for name, number in (("mine v1", FIRST), ("mine v2", SECOND), ("greedy v1", 2)):
        [row] = [line for line in said.splitlines() if name in line]
        assert int(row.split()[0]) == wins[number]
    logs = club.do("log", *ADA, "--match", 1).stdout
    assert "version 1 in match 1" in logs and "I am 1" in logs and "I am 2" in logs


def test_the_log_of_a_practice_stays_and_pushes_no_other_out(club):
    ladder = club.open()
    _, result = planned_and_played(ladder, [SECOND, 1])
    many = LOGS_KEPT + 2
    asked = [([SECOND, 1], Kind.PRACTICE)] * many + [([SECOND, 1], Kind.LADDER)] * many
    for versions, kind in [*asked, ([1, SECOND], Kind.PRACTICE)]:  # The last is somebody else's.
        with ladder.writing() as session:
            store_match(session, plan(ladder, versions, kind=kind), result, False)
    kept = [match for (match,) in club.sql("SELECT match_id FROM logs ORDER BY match_id")]
    assert kept == [*range(1, many + 1), *range(2 * many - LOGS_KEPT + 1, 2 * many + 1)]
    assert "I am 2" in club.do("log", *ADA, "--match", 1).stdout
    assert "no log of match 13" in club.do("log", *ADA, "--match", many + 1).stdout


def test_many_practices_do_not_hide_a_forfeit_from_the_log(club):
    ladder = club.open()
    _, result = planned_and_played(ladder, [SECOND, 1])
    with ladder.writing() as session:
        for kind in [Kind.LADDER, *[Kind.PRACTICE] * Paging().limit]:
            store_match(session, plan(ladder, [SECOND, 1], kind=kind), result, False)
    club.sql("UPDATE logs SET forfeits = 1 WHERE match_id = 1")
    assert "version 2 in match 1: 1 forfeit" in club.do("log", *ADA).stdout
