"""A ladder of 0.1.0 with finals, migrated where it stands."""

import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from filelock import FileLock
from sqlalchemy import MetaData, select, text

from helpers import ROOT
from ladders import Club
from ryzykanci_referee.ladder.db import database

BACKUP = ROOT / "tests/release/0.1.0/ladder.zip"
# From the owners.json that 0.1.0 exports for this ladder.
GRADE = {"owner": "Żółw", "status": "playing", "version": 2, "rank": 4, "best_place": 3, "games": 4}
GRADE |= {"rating": -1.7729156172477865, "vs_random": 1 / 6, "vs_random_games": 12}


def old_ladder(parent, url, *statements):
    """Still at 0.1.0's schema, in either database."""
    club = Club.__new__(Club)
    club.parent, club.folder = parent, parent / "old"
    zipfile.ZipFile(BACKUP).extractall(club.folder)
    with closing(sqlite3.connect(path := club.folder / "ladder.db")) as connection, connection:
        for statement in statements:
            connection.execute(statement)
    if url:
        source, target = database.connect(path), database.connect(database.postgres_url(url))
        database.migrate(target, "0002")
        (old := MetaData()).reflect(source)
        (new := MetaData()).reflect(target)
        with source.connect() as reading, target.begin() as writing:
            for table in (t for t in new.sorted_tables if t.name != "alembic_version"):
                for row in reading.execute(select(old.tables[table.name])).mappings():
                    writing.execute(table.insert(), dict(row))
            for name in ("finals", "matches", "games", "conditions"):
                writing.execute(text(f"SELECT setval('{name}_id_seq', 100)"))
        source.dispose(), target.dispose()
        for file in club.folder.glob("ladder.db*"):
            file.unlink()
        club.set(database=url)
    assert club.sql("SELECT version_num FROM alembic_version") == [("0002",)]
    return club


def exported(club, name):
    club.do("export", folder := club.parent / name)
    return json.loads((folder / f"{name}.json").read_text("utf-8"))


def test_its_finals_give_the_same_grades_and_can_be_published(tmp_path, new_database):
    club = old_ladder(tmp_path, new_database())
    [row] = exported(club, "owners")
    assert {key: row[key] for key in GRADE} == pytest.approx(GRADE)
    assert row["source"] == "Finals 1 (finished, 1 round)" and club.problems() == []
    club.do("publish", "Finals 1")
    [person] = exported(club, "people")
    assert (person["name"], person["team_rank"], person["vs_random_games"]) == ("Żółw", 1, 12)


def test_benches_are_told_apart_and_running_finals_are_not_finished(tmp_path, new_database):
    order = {"games_each": 8, "hours": None, "new": False, "last_submission": 2, "finals_id": 1}
    club = old_ladder(
        tmp_path,
        new_database(),
        "UPDATE versions SET benched = 'Copied.' WHERE id = 5",
        "UPDATE versions SET benched = 'It forfeited half its games or more in 3 matches running "
        "(crash).' WHERE id = 1",
        f"INSERT INTO facts VALUES ('finals order', '{json.dumps(order)}')",
    )
    [row] = exported(club, "owners")
    assert (row["status"], row["rank"], row["note"]) == ("benched", 4, "noisy was benched: Copied.")
    assert row["source"] == "Finals 1 (unfinished, 1 round)"
    assert club.json("runs")["runs"][0]["state"] == "running"
    assert club.sql("SELECT id FROM versions WHERE benched_by_admin") == [(5,)]


def test_it_is_not_migrated_under_a_server_of_the_old_release(tmp_path, new_database):
    club = old_ladder(tmp_path, new_database())
    with FileLock(club.folder / "locks/run"):  # As 0.1.0 holds it.
        for words in (["standings"], ["backup", tmp_path / "backup.zip"], ["run"]):
            assert "An older release is running" in club.do(*words, status=1).stderr
        assert club.sql("SELECT version_num FROM alembic_version") == [("0002",)]
    assert club.json("standings")["games"] == 20


def test_nor_is_it_migrated_by_a_move(tmp_path, postgres):
    club = old_ladder(tmp_path, None)
    with FileLock(club.folder / "locks/run"):
        said = club.do("move", postgres.new_database(), status=1).stderr
        assert club.sql("SELECT version_num FROM alembic_version") == [("0002",)]
    assert "An older release is running" in said
