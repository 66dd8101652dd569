"""Every kit, and a language without one, builds and plays with no network."""

import json
import shutil
import tomllib

import pytest

from helpers import PATIENT, ROOT, need, ryzykanci
from ryzykanci_referee.bots.kits import Language

pytestmark = pytest.mark.timeout(2400)


def passes_check(folder):
    steps = json.loads(ryzykanci("check", folder, "--sandbox", "--json", *PATIENT).stdout)["steps"]
    assert [step for step in steps if step["outcome"] != "ok"] == []


@pytest.mark.parametrize("language", [language.value for language in Language])
def test_a_kit_passes_check_after_prepare(tmp_path, language):
    for tool in tomllib.loads((ROOT / "tests/kits" / language / "kit.toml").read_text())["needs"]:
        need(tool)
    ryzykanci("prepare", "--lang", language)
    ryzykanci("new", tmp_path / "bot", "--lang", language)
    passes_check(tmp_path / "bot")
    assert list(tmp_path.rglob("_remote.repositories")) == []  # Maven's notes of its mirror.
    shutil.rmtree(tmp_path / "cache")


def test_the_ruby_example_passes_check(tmp_path):
    need("ruby")
    need("protoc")
    folder = shutil.copytree(ROOT / "example_bots/ruby", tmp_path / "bot")
    shutil.copytree(ROOT / "proto", folder / "proto")
    passes_check(folder)
