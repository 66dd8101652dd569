"""What an upload replaces, and what its owner is told when there is no room for it."""

import pytest

from ladders import Club
from ryzykanci_referee.bots.packaging.upload import pack
from ryzykanci_referee.check.steps import Check
from ryzykanci_referee.ladder.bots import submissions
from ryzykanci_referee.ladder.moments import now

ADA = ("--owner", "Ada")


@pytest.fixture(scope="module")
def entered(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("replacing"))
    for name in ("first", "second"):
        club.add("Ada", club.bot(name, top=f"# {name}"))
    return club


@pytest.fixture
def club(entered, tmp_path, monkeypatch):
    monkeypatch.setattr(Check, "_running", lambda check: iter(()))
    return entered.copied(tmp_path)


def verdict(club, path, **how):
    ladder = club.open()
    number = submissions.receive(ladder, "Ada", pack(path, ladder.settings.limits), now(), **how)
    return submissions.examine(ladder, number, lambda: False).log.splitlines()[-1]


def playing(club):
    rows = club.json("versions", *ADA)["versions"]
    return [(row["name"], row["version"]) for row in rows if row["state"] == "playing"]


def lineup(club):
    return club.json("versions", *ADA)["lineup"]


def test_a_benched_script_is_known_under_another_file_name(club):
    club.do("bench", "first", "--reason", "Too slow.")
    verdict(club, club.bot("first", top="# mended"))
    said = verdict(club, club.bot("first (1)", top="# first"), replaces="first")
    assert "This is the code of first version 1 again" in said
    assert playing(club) == [("first", 2), ("second", 1)]
    assert "Accepted" in verdict(club, club.bot("first (1)", top="# new"), replaces="first")


def test_after_the_limit_falls_to_one_each_bot_is_still_replaced_by_its_name(club):
    club.set(bots_per_owner=1)
    verdict(club, club.bot("second", top="# 2"))
    verdict(club, club.bot("Archive", top="# 3"), replaces="second")
    assert playing(club) == [("first", 1), ("second", 3)]


def test_no_upload_gives_two_bots_one_name(club):
    club.do("withdraw", *ADA, "--bot", "second")
    club.set(bots_per_owner=1)
    assert "first version 2 plays" in verdict(club, club.bot("second", top="# 2"))
    assert [bot["name"] for bot in lineup(club)["bots"]] == ["first", "second"]


def test_nothing_is_promised_to_a_bot_that_has_no_room(club):
    club.do("withdraw", *ADA, "--bot", "second")
    club.queue("Ada", club.bot("fourth"))
    verdict(club, club.bot("third"))
    club.set(bots_per_owner=2)
    shown = lineup(club)
    withdrawn, [queued] = shown["bots"][1], shown["submissions"]
    assert withdrawn["go_back_to"] is None and "You can bring" not in withdrawn["summary"]
    assert "it plays" not in queued["summary"]
    for text in (withdrawn["summary"], queued["summary"]):
        assert "(first, third), which is the limit" in text

    club.do("withdraw", *ADA, "--bot", "third")
    shown = lineup(club)
    assert shown["bots"][1]["go_back_to"]["version"] == 1
    assert "it plays as a new bot" in shown["submissions"][0]["summary"]


def test_a_dry_run_says_if_the_upload_would_not_play(club):
    club.set(bots_per_owner=2)
    third = club.bot("third")
    said = verdict(club, third, dry_run=True)
    assert "would be accepted" not in said and "which is the limit" in said
    assert "would be accepted" in verdict(club, third, dry_run=True, replaces="first")
    club.do("disqualify", "first", "--reason", "Copied")
    assert "first is disqualified" in verdict(club, third, dry_run=True, replaces="first")
