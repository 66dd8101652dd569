import json
import signal
import sqlite3
import zlib
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from helpers import ROOT, eventually, ryzykanci, start
from ladders import Club
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.db.models import Base
from ryzykanci_referee.ladder.settings import Settings, read_moment, read_settings, template
from ryzykanci_referee.replays.files import unpack


@pytest.fixture(scope="module")
def played(tmp_path_factory, new_database):
    club = Club(tmp_path_factory.mktemp("played"), new_database())
    club.do("run", "--games", 8)
    club.do("backup", club.parent / "backup.zip")
    return club


@pytest.fixture
def club(tmp_path, new_database):
    return Club(tmp_path, new_database())


@pytest.fixture
def copy(played, tmp_path, new_database):
    return Club.restored(tmp_path, played.parent / "backup.zip", new_database())


def test_init_enters_the_yardsticks_once(tmp_path, new_database, monkeypatch):
    monkeypatch.setenv("RYZYKANCI_DATABASE", new_database() or "")
    ryzykanci("ladder", "init", "--ladder", tmp_path / "l")
    table = json.loads(
        ryzykanci("ladder", "standings", "--ladder", tmp_path / "l", "--json").stdout
    )
    assert (table["games"], {row["name"] for row in table["standings"]}) == (
        0,
        {"random", "greedy", "saboteur"},
    )
    assert "already" in ryzykanci("ladder", "init", "--ladder", tmp_path / "l", status=2).stderr
    assert "no ladder here" in ryzykanci("ladder", "run", "--ladder", tmp_path, status=2).stderr


def test_the_migrations_give_the_models(club):
    with club.open().engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        if connection.dialect.name == "sqlite":
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_run_plays_whole_matches_at_smaller_tables(played):
    table = played.json("standings")
    assert table["games"] == 9
    assert [(row["rank"], row["games"], row["forfeits"]) for row in table["standings"]] == [
        (n, 9, 0) for n in (1, 2, 3)
    ]
    assert played.count("rating_history") == 9
    assert played.json("verify") == {"verified": True, "games": 9, "problems": []}
    deals = {
        unpack(replay).events[0].SerializeToString()
        for (replay,) in played.sql("SELECT replay FROM games")
    }
    assert len(deals) == 3


def test_a_stored_game_can_be_replayed(played, tmp_path):
    (tmp_path / "game.json").write_text(played.do("game", 4).stdout, "utf-8")
    assert "follow the rules" in ryzykanci("replay", tmp_path / "game.json", "--verify").stdout
    assert "no game 10" in played.do("game", 10, status=2).stderr


def test_each_game_records_its_settings(copy):
    (copy.parent / "my deck.toml").write_text(
        (ROOT / "docs/deck.toml").read_text("utf-8").replace('"ring"', '"map"'), "utf-8"
    )
    copy.set(seats=2, move_ms=777, deck="../my deck.toml")
    copy.do("run", "--games", 2)
    rows = copy.sql(
        "SELECT CAST(settings AS TEXT) FROM matches m JOIN conditions c ON c.id = conditions_id "
        "ORDER BY m.id"
    )
    first, *_, last = (json.loads(settings) for (settings,) in rows)
    assert (first["seats"], first["move_ms"], 16 in first["cards"]) == (3, 1000, True)
    assert (last["seats"], last["move_ms"], 16 in last["cards"]) == (2, 777, False)
    assert copy.problems() == []
    copy.do("backup", copy.parent / "again.zip")
    ryzykanci("ladder", "restore", copy.parent / "again.zip", "--ladder", copy.parent / "again")
    terms = read_settings(copy.folder).game_settings
    (copy.parent / "my deck.toml").unlink()
    assert read_settings(copy.parent / "again").game_settings == terms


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


def test_verify_names_a_game_whose_version_is_missing(tmp_path):
    club = Club(tmp_path)  # On SQLite, since PostgreSQL would refuse the damage.
    club.do("run", "--games", 1)
    with closing(sqlite3.connect(club.folder / "ladder.db")) as database, database:
        database.execute("DELETE FROM versions WHERE id = 2")  # With no foreign keys in force.
    assert "Game 1: one of its versions is missing" in club.do("verify", status=1).stderr


def test_another_rating_system_rates_every_game_again(copy):
    before = copy.standings()
    copy.set(rating="OpenSkill")
    assert "again with openskill" in copy.do("run", "--games", 1).stderr
    assert copy.problems() == []
    assert copy.sql("SELECT sigma FROM rating_history WHERE match_id = 3 AND version_id = 1") != [
        (before["random"]["sigma"],)
    ]


def test_a_newer_ladder_is_refused_untouched(club):
    club.sql("UPDATE alembic_version SET version_num = '9999'")
    with (club.folder / "ladder.toml").open("a") as file:
        file.write("a_later_setting = 1")
    before = {path.name: path.read_bytes() for path in club.folder.iterdir()}
    for words in (["standings"], ["run"], ["submit", "greedy", "--owner", "a"]):
        assert "newer release" in club.do(*words, status=2).stderr
    assert {path.name: path.read_bytes() for path in club.folder.iterdir()} == before


def test_a_running_ladder_is_backed_up_and_not_run_twice(club):
    run = start(*club.words("run", "--jobs", 1))
    try:
        eventually(lambda: club.count("games"))
        assert "running already" in club.do("run", "--games", 1, status=1).stderr
        club.do("backup", club.parent / "backup.zip")
    finally:
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert run.returncode == 0
    assert "not empty" in club.do("restore", club.parent / "backup.zip", status=2).stderr
    club.folder = club.parent / "restored"
    club.do("restore", club.parent / "backup.zip")
    games = club.count("games")
    assert club.json("run", "--games", 3)["games"] == games + 3 > 3
    assert club.problems() == []


def test_the_template_has_the_defaults_however_it_is_saved(tmp_path):
    text = template().replace("seats =", "SEATS =").replace("move_ms", "move-ms")
    (tmp_path / "ladder.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_settings(tmp_path) == Settings()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("seets = 3", "Did you mean seats?"),
        ("seats = 6", "from 2 to 5"),
        ("seats = true", "whole number"),
        ("seats = 3\n[games]\nseats = 4", "twice"),
        ("rating = 'elo'", "trueskill, openskill"),
        ("deadline = 2027-01-15T23:59:00", "needs one time zone"),
        ("deadline = '2027-01-15 Europe/Warsaw'", "a date, a time and a zone"),
        ("deadline = '2027-01-15 23:59 Europe/Warszawa'", "Did you mean Europe/Warsaw?"),
        ("deadline = '2027-10-31 02:30 Europe/Warsaw'", "clocks change"),
        ("deck = 'none.toml'", "none.toml"),
    ],
)
def test_a_wrong_setting(tmp_path, line, words):
    (tmp_path / "ladder.toml").write_text(line)
    with pytest.raises(BadInput, match=words):
        read_settings(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "2027-07-01 12:00 europe/warsaw",
        "2027-07-01T12:00:00+02:00",
        "2027-07-01 12:00 +02:00",
        "2027-07-01 10:00 UTC",
    ],
)
def test_a_moment(text):
    assert read_moment(text) == read_moment("2027-07-01T10:00Z")
