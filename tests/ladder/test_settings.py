import re
from dataclasses import fields

import pytest

from ryzykanci_referee.bots.limits import Limits
from ryzykanci_referee.errors import BadInput
from ryzykanci_referee.ladder.moments import read_moment
from ryzykanci_referee.ladder.settings import Settings, read_settings, rewritten, template


def test_the_template_has_the_defaults_however_it_is_saved(tmp_path):
    text = template().replace("seats =", "SEATS =").replace("move_ms", "move-ms")
    (tmp_path / "ladder.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_settings(tmp_path) == Settings()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("seets = 3", "Did you mean seats?"),
        ("seats = 6", "from 2 to 5"),
        ("cores = 0", "cores must be a whole number from 1 to 1,000,000, without quotes, not 0"),
        ("private = 'yes'", "private must be true or false"),
        ("title = 3", "title must be text in quotes"),
        ("toolchains = '/opt/x'", "toolchains must be a list"),
        ("url = 'https://a.example/b'", "url must be like"),
        ("seats = true", "whole number"),
        ("seats = 3\n[games]\nseats = 4", "twice"),
        ("rating = 'elo'", "trueskill, openskill"),
        ("deadline = 2027-01-15T23:59:00", "needs one time zone"),
        ("deadline = '2027-01-15 Europe/Warsaw'", "a date, a time and a zone"),
        ("deadline = '2027-01-15 23:59 Europe/Warszawa'", "Did you mean Europe/Warsaw?"),
        ("deadline = '2027-10-31 02:30 Europe/Warsaw'", "clocks change"),
        ("deadline = '2027-07-15 23:59 CEST'", "unknown time zone, CEST. Give a place"),
        ("deadline = '2027-07-15 23:59 PDT'", "unknown time zone, PDT. Give a place"),
        ("deadline = '2027-07-15 23:59 America/Boston'", "America/Boston. Give a place"),
        ("deadline = '2027-07-15 23:59 Warsaw'", "Did you mean Europe/Warsaw?"),
        ("deadline = '2027-07-15 9:00 pm'", "24-hour clock"),
        ("deadline = '2027-02-30 12:00 UTC'", "not a real time: day"),
        ("deadline = '2027-02-03 12:00 +25:00'", "not a real time: its offset"),
        ("oidc_issuer = 'http://login.example.edu'", 'must be like "https://'),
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
        "2027-07-01 12:00 UTC+2",
        "2027-07-01 12:00 GMT +02:00",
        "2027-07-01 6:30 utc-3:30",
        "2027-07-01 6:00 America/New_York",
        "2027-07-01 12:00 Etc/GMT-2",
    ],
)
def test_a_moment(text):
    assert read_moment(text) == read_moment("2027-07-01T10:00Z")


def test_every_setting_is_in_the_template():
    names = {field.name for field in fields(Settings) + fields(Limits)}
    written = set(re.findall(r"(?m)^(?:# )?(\w+) = ", template()))
    assert written == names - {"limits", "game_settings"}


def test_settings_as_people_write_them(tmp_path):
    text = "Sign up = “ Invitation ”\n[limits]\nmove-ms = 7\nFILES = 9\ntoolchains = ['x']"
    (tmp_path / "ladder.toml").write_text(text, "cp1250")
    read = read_settings(tmp_path)
    assert (read.sign_up, read.toolchains) == ("invitation", (tmp_path / "x",))
    assert (read.game_settings.clock.move_ms, read.limits) == (7, Limits(files=9))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Ours\n[games]\nDECK = 'a'  # note\n", "# Ours\n[games]\nDECK = 'b'  # note\n"),
        ("[site]\ndata-base = 'secret'\ndeck = 'a'\n", "[site]\ndeck = 'b'\n"),
        ("[games]\nseats = 3 # note\n", 'deck = "b"\n\n[games]\nseats = 3 # note\n'),
        ("title = “A”\ndata base = “secret”\n", '"title" = "A"\ndeck = "b"\n'),
        ("games = {deck = 'a'}\nsite.database = 'secret'\n", "games = {deck = 'b'}\n"),
    ],
)
def test_rewriting_keeps_the_rest_of_the_file(tmp_path, before, after):
    (tmp_path / "ladder.toml").write_text(before, "utf-8")
    assert rewritten(tmp_path, database="", deck="b") == after
