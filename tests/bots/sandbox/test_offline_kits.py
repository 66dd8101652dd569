"""Every kit, and a language without one, builds and plays with no network."""

import json
import re
import shutil
import tomllib

import pytest

from helpers import PATIENT, ROOT, in_process, need, ryzykanci, with_playouts
from ryzykanci_referee.bots.kits import Language

pytestmark = pytest.mark.timeout(2400)
# tests/kits has already compiled these once, and here they would be compiled from nothing.
SLOW = {Language.GO, Language.RUST, Language.JAVA, Language.CPP}
LANGUAGES = [pytest.param(k.value, marks=pytest.mark.long if k in SLOW else ()) for k in Language]


def passes_check(folder):
    steps = json.loads(ryzykanci("check", folder, "--sandbox", "--json", *PATIENT).stdout)["steps"]
    assert [step for step in steps if step["outcome"] != "ok"] == []


def compiles_and_keeps_only_its_own_code(folder, builds):
    assert sum(path.stat().st_size for path in builds.rglob("*")) < 50 * 2**20
    with (folder / "src/strategy.rs").open("a") as file:
        file.write('compile_error!("planted");')
    said = ryzykanci("check", folder, "--sandbox", status=1).stdout
    assert "planted" in said and set(re.findall(r"Compiling (\S+)", said)) == {"simulator", "bot"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_kit_passes_check_after_prepare(tmp_path, language):
    for tool in tomllib.loads((ROOT / "tests/kits" / language / "kit.toml").read_text())["needs"]:
        need(tool)
    ryzykanci("prepare", "--lang", language)
    in_process("new", tmp_path / "bot", "--lang", language)
    passes_check(tmp_path / "bot")
    if language == "java":  # Its search bot has other flags for the JVM.
        in_process("new", tmp_path / "search", "--lang", language, "--search")
        passes_check(with_playouts(tmp_path / "search", 50))
    if language == "rust":
        compiles_and_keeps_only_its_own_code(tmp_path / "bot", tmp_path / "cache/bots/builds")
    assert list(tmp_path.rglob("_remote.repositories")) == []  # Maven's notes of its mirror.
    shutil.rmtree(tmp_path / "cache")


def test_a_bot_that_uses_webassembly_needs_no_preparation(any_host):
    any_host.do("new", "bot", "--search")
    folder = with_playouts(any_host.folder / "bot", 50)
    steps = any_host.json("check", folder, "--sandbox", *PATIENT)["steps"]
    assert [step for step in steps if step["outcome"] != "ok"] == []


def test_the_ruby_example_passes_check(tmp_path):
    need("ruby")
    need("protoc")
    folder = shutil.copytree(ROOT / "example_bots/ruby", tmp_path / "bot")
    shutil.copytree(ROOT / "proto", folder / "proto")
    passes_check(folder)
