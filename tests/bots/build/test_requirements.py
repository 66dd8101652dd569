"""A bot's requirements.txt at home."""

import os
from importlib.util import find_spec

import pytest

from helpers import PATIENT, in_process, need, summary
from registries import bot_needing

IMPORTS = "import dice, cards; assert dice.VERSION == '1.0'"


def plays(bot, *words):
    result = summary("play", bot, "random", *PATIENT, *words)
    assert result["bots"][bot.name]["forfeits"] == 0, result["stderr"]
    return result["stderr"]


@pytest.mark.parametrize("words", [[], ["--sandbox"]])
def test_packages_are_downloaded_once_and_for_that_bot_alone(
    tmp_path, registries, monkeypatch, words
):
    if words:
        need("bwrap")
    else:
        monkeypatch.delattr(os, "symlink")  # As on Windows.
    registries.wheel("dice", "1.0", ["cards"])
    registries.wheel("dice", "2.0")
    registries.wheel("cards", "1.0", files={"cards.pth": "import os; os._exit(1)"})
    bot = bot_needing(tmp_path / "bot", "dice<2", IMPORTS, build="python -c 'import dice'")
    assert "Downloading dice<2" in plays(bot, *words)
    assert find_spec("dice") is None

    registries.asked.clear()
    top = "from importlib.util import find_spec; assert not find_spec('dice')"
    other = bot_needing(tmp_path / "other", top=top)
    result = summary("tournament", bot, other, "--games", 2, "--jobs", 1, *PATIENT, *words)
    assert [row["forfeits"] for row in result["standings"]] == [0, 0] and registries.asked == []


def test_what_the_user_has_is_not_downloaded(tmp_path, registries):
    plays(bot_needing(tmp_path / "first", "pytest\nryzykanci", "import pytest"))
    assert registries.asked == []
    registries.wheel("dice", "1.0", ["pytest"])
    plays(bot_needing(tmp_path / "second", "dice", "import dice, pytest"))
    assert [path for path in registries.asked if "pytest" in path] == []


def test_a_bot_still_plays_if_its_packages_cannot_be_had(tmp_path, registries):
    registries.broken = True
    said = " ".join(plays(bot_needing(tmp_path / "bot", "dice\n-e ../mine")).split())
    assert "cannot be reached" in said and "-e ../mine has an option" in said


def test_a_missing_package_is_named_before_the_bot_fails(tmp_path, registries):
    bot = bot_needing(tmp_path / "bot", "dcie", "import dice")
    said = " ".join(in_process("check", bot, *PATIENT, status=1).stderr.split())
    assert "dcie has no wheel" in said and "no such package" in said
