import re
from dataclasses import replace

import pytest
from sqlalchemy.exc import IntegrityError

from ladders import PLAYS, Club, plan, planned_and_played
from ryzykanci_referee.ladder.db.models import Kind
from ryzykanci_referee.ladder.results.storing import set_aside, store_match


def test_a_match_is_stored_once_and_verify_finds_a_copy(tmp_path, new_database):
    club = Club(tmp_path, new_database())
    ladder = club.open()
    planned, result = planned_and_played(ladder, [1, 2])
    for _ in range(2):
        with ladder.writing() as session:
            assert store_match(session, planned, result, False).id == 1
    columns = "key, kind, played_at, seats, deals, conditions_id"
    with pytest.raises(IntegrityError, match="key"):
        club.sql(f"INSERT INTO matches ({columns}) SELECT {columns} FROM matches")
    assert club.count("games") == 2 and club.problems() == []

    with ladder.writing() as session:
        store_match(session, replace(planned), result, False)  # Under a new key.
    club.sql("UPDATE matches SET key = NULL")  # As 0.1.0 stored them.
    assert "is a copy of match 1." in club.do("verify", status=1).stderr


def test_practice_with_one_printing_version_in_two_seats(club):
    club.add("Ada", club.bot("loud", PLAYS, "print('chatter')"))
    club.do("practice", "--owner", "Ada", "--against", "loud", "--deals", 1)
    log = club.do("log", "--owner", "Ada").stdout
    assert len(set(re.findall(r"\[As (Ada/loud.*)\]\s+chatter", log))) == 2
    assert club.count("games") == 2 and club.problems() == []


def test_practice_that_fails_flags_nobody(club):
    ladder = club.open()
    with ladder.writing() as session:
        for _ in range(2):
            set_aside(session, plan(ladder, [1, 2, 2], kind=Kind.PRACTICE), "It broke.")
    assert (club.count("set_aside"), club.count("versions WHERE host_faults > 0")) == (2, 0)
