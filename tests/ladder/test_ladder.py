import json

import pytest

from helpers import ROOT, in_process
from ladders import Club
from ryzykanci_referee.ladder.settings import (
    read_settings,
)
from ryzykanci_referee.replays.files import unpack


@pytest.fixture(scope="module")
def played(tmp_path_factory, new_database):
    club = Club(tmp_path_factory.mktemp("played"), new_database())
    club.do("run", "--games", 8)
    club.do("backup", club.parent / "backup.zip")
    return club


@pytest.fixture
def copy(played, tmp_path, new_database):
    return Club.restored(tmp_path, played.parent / "backup.zip", new_database())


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
    assert "follow the rules" in in_process("replay", tmp_path / "game.json", "--verify").stdout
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
    in_process("ladder", "restore", copy.parent / "again.zip", "--ladder", copy.parent / "again")
    terms = read_settings(copy.folder).game_settings
    (copy.parent / "my deck.toml").unlink()
    assert read_settings(copy.parent / "again").game_settings == terms


def test_another_rating_system_rates_every_game_again(copy):
    before = copy.standings()
    copy.set(rating="OpenSkill")
    assert "again with openskill" in copy.do("run", "--games", 1).stderr
    assert copy.problems() == []
    assert copy.sql("SELECT sigma FROM rating_history WHERE match_id = 3 AND version_id = 1") != [
        (before["random"]["sigma"],)
    ]
