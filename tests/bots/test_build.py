from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import eventually, ryzykanci, start
from ryzykanci_referee.bots.build.run import build_in_place as build
from ryzykanci_referee.bots.packaging.manifest import read_manifest
from ryzykanci_referee.errors import Failed


def program(folder, command):
    (folder / "bot.toml").write_text(f"run = './bot'\nbuild = '{command}'\n")
    if not (folder / "source").exists():
        (folder / "source").write_text("one")
    return read_manifest(folder)


def test_a_build_runs_only_when_it_is_needed(tmp_path):
    bot = program(tmp_path, "cp source bot; mkdir -p out; date +%N > out/stamp")
    assert [build(bot), build(bot)] == [True, False]
    (tmp_path / "source").touch()
    assert not build(bot)
    (tmp_path / "source").write_text("two")
    assert [build(bot), build(bot)] == [True, False]
    assert (tmp_path / "bot").read_text() == "two"
    (tmp_path / "bot").unlink()
    assert [build(bot), build(bot)] == [True, False]
    (tmp_path / "new source").touch()
    assert build(bot)


def test_an_edit_during_the_build_is_not_missed(tmp_path):
    bot = program(tmp_path, "cp source bot; echo two > source")
    assert [build(bot), build(bot), build(bot)] == [True, True, False]
    assert (tmp_path / "bot").read_text() == "two\n"


def test_a_product_from_before_the_first_build_does_not_cause_builds_for_ever(tmp_path):
    (tmp_path / "bot").write_text("old")
    bot = program(tmp_path, "echo more >> bot")
    assert [build(bot) for _ in range(4)] == [True, True, False, False]


def test_runs_at_the_same_time_build_once(tmp_path):
    bot = program(tmp_path, "sleep 0.3; cp source bot")
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(build, [bot] * 4)) == [False, False, False, True]


def test_a_failed_build_shows_its_output_and_is_tried_again(tmp_path):
    bot = program(tmp_path, "echo line 3: no such thing >&2; exit 4")
    for _ in range(2):
        with pytest.raises(Failed, match=r"status 4.\nline 3: no such thing"):
            build(bot)
    assert "no such thing" in ryzykanci("play", tmp_path, "random", status=1).stderr


def test_a_missing_toolchain_is_named(tmp_path):
    with pytest.raises(Failed, match=r"`cargo` was not found. Install Rust"):
        build(program(tmp_path, "PATH=/nowhere cargo build"))


def test_a_killed_build_is_not_taken_for_the_one_before_it(tmp_path):
    folder = tmp_path / "bot"
    folder.mkdir()
    bot = program(folder, "cp source bot; if grep two bot; then touch ../began; sleep 600; fi")
    build(bot)
    (folder / "source").write_text("two")
    with start("play", folder, "random") as referee:
        eventually((tmp_path / "began").exists)
        referee.kill()
    (folder / "source").write_text("one")
    build(bot)
    assert (folder / "bot").read_text() == "one"
