"""What is particular to PostgreSQL. The store's own tests run on both databases."""

import pytest
from sqlalchemy import event, select
from sqlalchemy.exc import OperationalError

from helpers import in_process
from ladders import Club
from ryzykanci_referee.errors import Failed
from ryzykanci_referee.executors.local import LocalExecutor
from ryzykanci_referee.ladder.bots.builds import LadderBuilds
from ryzykanci_referee.ladder.db.models import Base
from ryzykanci_referee.ladder.play.pairing import Pairing
from ryzykanci_referee.ladder.play.runner import Runner
from servers import PASSWORD, free_port


def every_row(club):
    ladder = club.open()
    with ladder.reading() as session:
        rows = {
            table.name: sorted(map(repr, session.execute(select(table))))
            for table in Base.metadata.sorted_tables
        }
    ladder.engine.dispose()
    return rows


@pytest.mark.parametrize("finals", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_ladder_moves_whole_and_plays_on(club, postgres, finals):
    club.add("Żaneta", club.bot("own", top="print('hello')"))
    club.do("run", "--games", 4)
    if finals:
        club.do("finals", "--games-each", 1)
    before, still_open = every_row(club), club.open()
    assert PASSWORD not in club.do("move", postgres.new_database()).stdout
    assert every_row(club) == before and not (club.folder / "ladder.db").exists()
    with pytest.raises(Failed, match="was moved"), still_open.writing():
        pass

    games = club.count("games")
    club.add("another", club.bot("more"))
    assert club.json("run", "--games", 4)["games"] == games + 4
    assert club.problems() == []

    club.do("backup", club.parent / "backup.zip")
    before, club.folder = every_row(club), club.parent / "restored"
    club.do("restore", club.parent / "backup.zip")
    assert every_row(club) == before
    assert PASSWORD not in (club.folder / "ladder.toml").read_text("utf-8")


def test_a_refused_move_changes_nothing(club, postgres, tmp_path):
    (tmp_path / "other").mkdir()
    Club(tmp_path / "other", taken := postgres.new_database())
    settings = (club.folder / "ladder.toml").read_bytes()
    for url, status, words in (
        (taken, 2, "is not empty"),
        ("mysql://host/name", 2, "postgresql://user@host/name"),
        (f"{PASSWORD}@", 2, "postgresql://user@host/name"),
        (f"postgresql://a:{PASSWORD}@127.0.0.1:{free_port()}/b", 1, "cannot be reached"),
        (postgres.new_database().replace(PASSWORD, "wrong"), 1, "password authentication failed"),
    ):
        said = club.do("move", url, status=status).stderr
        assert words in said and PASSWORD not in said
    assert (club.folder / "ladder.toml").read_bytes() == settings
    assert len(club.standings()) == 3


def test_a_url_is_never_taken_silently_over_the_file(club, postgres, tmp_path):
    env = {"RYZYKANCI_DATABASE": postgres.new_database()}
    assert "ladder move" in club.do("standings", env=env, status=2).stderr
    club.do("move", env=env)
    assert club.json("standings", env=env)["games"] == 0
    assert PASSWORD not in (club.folder / "ladder.toml").read_text("utf-8")
    assert "no ladder here" in club.do("standings", status=2).stderr
    elsewhere = ["ladder", "init", "--ladder", tmp_path / "elsewhere"]
    assert "already" in in_process(*elsewhere, env=env, status=2).stderr


@pytest.mark.parametrize("committed", [False, True])
def test_a_commit_whose_answer_is_lost_counts_once(postgres, tmp_path, committed):
    club = Club(tmp_path, postgres.new_database())
    ladder, said, cuts = club.open(), [], [1]

    @event.listens_for(ladder.engine, "commit")
    def cut_the_line(connection):
        if cuts and connection.exec_driver_sql("SELECT count(*) FROM games").scalar():
            driver = connection.connection.driver_connection
            driver.commit() if committed else driver.rollback()
            raise OperationalError("COMMIT", cuts.pop(), ConnectionResetError("cut"))

    with LocalExecutor(1, LadderBuilds(ladder)) as executor:
        Runner(ladder, Pairing(6), executor, 1, said.append, lambda: False, patient=False).run()
    assert not cuts and "cannot be reached" in said[0]
    assert club.sql("SELECT id FROM games ORDER BY id") == [(n,) for n in range(1, 7)]
    assert len([line for line in said if line.startswith("Match")]) == 2
    assert club.problems() == []
