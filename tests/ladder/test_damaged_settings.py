"""A damaged ladder.toml never makes a site more open, even at the next start."""

import shutil

import pytest

from helpers import in_process
from ladders import Club
from ryzykanci_referee.errors import BadInput

CLOSED = {"private": True, "sign_up": "invitation", "deadline": "2020-01-01 12:00 UTC"}


def test_a_file_cut_short_anywhere_opens_nothing(club):
    club.set(**CLOSED)
    path, file = club.folder / "ladder.toml", club.open().settings_file
    text, before = path.read_text("utf-8"), file.settings
    for end in range(0, text.index("[games]"), 7):
        path.write_text(text[:end], "utf-8")
        file.reload(lambda line: None)
        assert all(getattr(file.settings, key) == getattr(before, key) for key in CLOSED), end


@pytest.mark.parametrize(
    ("key", "off"), [("private", False), ("sign_up", "open"), ("deadline", "")]
)
def test_a_restriction_is_turned_off_only_in_so_many_words(club, key, off):
    club.set(**CLOSED)
    club.open()
    path = club.folder / "ladder.toml"
    path.write_text(path.read_text("utf-8").replace(f"\n{key} =", f"\n# {key} ="), "utf-8")
    with pytest.raises(BadInput, match=f"{key} is no longer set. To turn it off, write {key} ="):
        club.open()
    club.set(**{key: off})
    assert getattr(club.open().settings, key) in (off, None)


def test_the_next_start_refuses_an_emptied_or_deleted_file(tmp_path, new_database):
    club = Club(tmp_path, new_database())
    club.set(**CLOSED)
    club.open()
    path, copy = club.folder / "ladder.toml", club.folder / "ladder.last-good.toml"
    for damage in (lambda: path.write_text(""), path.unlink):
        damage()
        assert copy.name in club.do("backup", tmp_path / "backup.zip", status=2).stderr
        said = in_process("serve", "--ladder", club.folder, "--port", 0, status=2).stderr
        assert copy.name in said
    assert copy.stat().st_mode & 0o077 == 0
    shutil.copy(copy, path)
    assert club.open().settings.private
