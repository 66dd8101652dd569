import sqlite3
import zlib
from contextlib import closing

import pytest

from ladders import Club


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("played"))
    club.do("run", "--games", 8)
    club.do("backup", club.parent / "backup.zip")
    return club.parent / "backup.zip"


@pytest.fixture
def copy(backup, tmp_path, new_database):
    return Club.restored(tmp_path, backup, new_database())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("UPDATE versions SET mu = mu + 0.001 WHERE id = 2", "greedy version 1 in the ladder: mu"),
        (
            "UPDATE versions SET wins = wins + 1 WHERE id = 1",
            "random version 1 in the ladder: wins",
        ),
        ("UPDATE seats SET score = 99 WHERE game_id = 5", "Game 5: the stored result"),
        ("UPDATE games SET replay = :junk WHERE id = 2", "Game 2: "),
        ("UPDATE games SET replay = :empty WHERE id = 2", "Game 2: "),
        ("DELETE FROM seats WHERE game_id = 9", "has 2 of its 3 games"),
        ("UPDATE rating_history SET sigma = 1 WHERE match_id = 2", "Match 2: the rating history"),
        ("DELETE FROM totals WHERE version_id = 2", "greedy version 1: its page's totals"),
        ("UPDATE sources SET archive = :junk", "do not match their digest"),
    ],
)
def test_verify_finds_damage(copy, change, words):
    copy.sql(change, junk=b"\0", empty=zlib.compress(b""))
    assert words in copy.do("verify", status=1).stderr


def test_verify_names_a_game_whose_version_is_missing(backup, tmp_path):
    club = Club.restored(tmp_path, backup)  # On SQLite, since PostgreSQL would refuse the damage.
    with closing(sqlite3.connect(club.folder / "ladder.db")) as database, database:
        database.execute("DELETE FROM versions WHERE id = 2")  # With no foreign keys in force.
    assert "Game 1: one of its versions is missing" in club.do("verify", status=1).stderr
