import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ladders import Club
from ryzykanci_referee.ladder.db.models import Base


@pytest.fixture
def club(tmp_path, new_database):
    return Club(tmp_path, new_database())


def test_the_migrations_give_the_models(club):
    with club.open().engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        if connection.dialect.name == "sqlite":
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_newer_ladder_is_refused_untouched(club):
    club.sql("UPDATE alembic_version SET version_num = '9999'")
    with (club.folder / "ladder.toml").open("a") as file:
        file.write("a_later_setting = 1")
    before = {path.name: path.read_bytes() for path in club.folder.iterdir()}
    for words in (["standings"], ["run"], ["submit", "greedy", "--owner", "a"]):
        assert "newer release" in club.do(*words, status=2).stderr
    assert {path.name: path.read_bytes() for path in club.folder.iterdir()} == before


def test_after_a_run_the_database_file_alone_holds_every_game(tmp_path):
    """SQLite's write-ahead log is easily left behind when someone copies the file."""
    club = Club(tmp_path)
    club.set(seats=2)
    with club.open().reading() as session:  # While it is open, SQLite keeps that log.
        session.connection().exec_driver_sql("SELECT 1 FROM games").all()
        session.rollback()
        club.do("run", "--games", 2, "--jobs", 1)
        shutil.copy(club.folder / "ladder.db", tmp_path / "copy.db")
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM games").fetchone() == (2,)
