"""Manifests, as people save them and as they get them wrong."""

import pytest

from ryzykanci_referee.bots.packaging.manifest import find_program
from ryzykanci_referee.bots.program import Program, unique_names
from ryzykanci_referee.errors import BadInput

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    [
        'name = "żółw"\nbuild = "make"\nrun = "./bot \'a b\'"\n',
        'Name = " żółw "\nBUILD = "make"\nRun = ["./bot", "a b"]',
        "name = “żółw”\nbuild = “make”\nrun = [“./bot”, “a b”]",
    ],
)
def test_a_manifest(tmp_path, text, encoding):
    (tmp_path / "Bot.TOML").write_text(text, encoding, newline="\r\n")
    assert find_program(str(tmp_path)) == Program("żółw", ("./bot", "a b"), tmp_path, "make")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "run is missing"),
        ("run = ./bot", "not valid TOML"),
        ("run = 3", "run must be text or a list"),
        ('run = "make && ./bot"', "run has no shell"),
        ('run = "./bot \'a"', "run: no closing quotation"),
        ('run = "./bot"\nbiuld = "make"', "unknown key biuld. Did you mean build?"),
        ('run = "./bot"\nRUN = "./bot"', "run is given twice"),
        ('run = "./bot"\nbuild = ["make"]', "build must be text"),
        ('run = "./bot"\nenv = 1', "env must be a table"),
    ],
)
def test_a_broken_manifest(tmp_path, text, message):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(BadInput, match=f"bot.toml: {message}"):
        find_program(str(tmp_path))


def test_a_manifest_that_notepad_has_named(tmp_path):
    (tmp_path / "bot.toml.txt").touch()
    with pytest.raises(BadInput, match=r"Rename bot\.toml\.txt"):
        find_program(str(tmp_path))


def test_names_are_made_unique():
    assert unique_names(["a", "a#2", "a", "b", "a"]) == ["a", "a#2", "a#3", "b", "a#4"]
