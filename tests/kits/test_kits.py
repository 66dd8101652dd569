"""Each kit, as a newcomer gets it. tests/kits/LANGUAGE/kit.toml says how to test it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from helpers import PATIENT, ROOT, faults, need, ryzykanci, summary
from ryzykanci_referee.bots.kits import Language, strategy_file
from ryzykanci_referee.bots.launch import command
from ryzykanci_referee.bots.program import find_program

HERE = Path(__file__).parent
pytestmark = pytest.mark.timeout(2400)
each_kit = pytest.mark.parametrize("language", [language.value for language in Language])


def about(language):
    return tomllib.loads((HERE / language / "kit.toml").read_text())


def shell(line, folder, **options):
    env = os.environ | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}
    return subprocess.run(
        line, shell=True, cwd=folder, env=env, capture_output=True, text=True, **options
    )


def succeed(line, folder, **options):
    done = shell(line, folder, **options)
    assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
    return done.stdout


def vectors(name):
    return json.loads((ROOT / "proto/vectors" / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    """The folder of a language's kit, made and built once."""
    parent, made = tmp_path_factory.mktemp("kits") / "my bots", set()

    def kit(language):
        if language not in made:
            for tool in about(language)["needs"]:
                need(tool)
            if probe := about(language).get("probe"):
                need(" ".join(about(language)["apt"]), shell(probe, HERE).returncode == 0)
            shutil.rmtree(parent / language, ignore_errors=True)
            ryzykanci("new", parent / language, "--lang", language)
            assert (
                strategy_file(parent / language) == parent / language / about(language)["strategy"]
            )
            ryzykanci("play", parent / language, "random", *PATIENT)
            made.add(language)
        return parent / language

    return kit


@each_kit
def test_it_is_built_once_and_beats_three_random_bots(kit, language):
    result = summary("play", kit(language), *["random"] * 3, "--games", 400, "--seed", 1, *PATIENT)
    assert "Building" not in result["stderr"]
    assert result["bots"][language]["forfeits"] == 0
    assert result["bots"][language]["wins"] >= 160


@each_kit
def test_it_passes_check(kit, language):
    steps = json.loads(ryzykanci("check", kit(language), "--json", *PATIENT).stdout)["steps"]
    assert [step for step in steps if step["outcome"] != "ok"] == []


@each_kit
def test_it_plays_over_tcp(kit, language):
    result = summary("play", kit(language), "random", *PATIENT, env={"RYZYKANCI_TRANSPORT": "tcp"})
    assert result["bots"][language]["forfeits"] == 0


@each_kit
def test_run_by_hand_it_says_how_to_use_it(kit, language):
    run = command(find_program(str(kit(language))))
    done = subprocess.run(run, cwd=kit(language), capture_output=True, text=True)
    assert done.returncode == 2 and "ryzykanci play" in done.stderr


def test_all_six_play_one_tournament(kit):
    result = summary("tournament", *[kit(name.value) for name in Language], "--games", 36, *PATIENT)
    assert [(s["games"], s["forfeits"]) for s in result["standings"]] == [(24, 0)] * 6


@each_kit
def test_its_formatter_linter_and_unit_test_pass(kit, language):
    assert about(language)["checks"]
    for line in about(language)["checks"]:
        succeed(line, kit(language))


@each_kit
def test_an_error_costs_one_game(kit, language, tmp_path):
    strategy, fail = kit(language) / about(language)["strategy"], about(language)["fail"]
    source = strategy.read_text()
    assert source.count(fail["old"]) == 1
    strategy.write_text(source.replace(fail["old"], fail["new"]))
    try:
        words = ["--games", 8, "--seed", 1, "--replays", tmp_path, *PATIENT]
        result = summary("play", kit(language), kit(language), *words)
    finally:
        strategy.write_text(source)
    assert faults(tmp_path) == [["FAULT_ERROR"]] * 8
    assert "planted" in result["stderr"]


@each_kit
def test_its_functions_agree_with_the_vectors(kit, language):
    def joined(numbers):
        return " ".join(map(str, numbers))

    cases = [(f"card {v['card']}", [f"{v['character']} {v['symbol']}"]) for v in vectors("cards")]
    cases += [(f"score {joined(v['cards'])}", [str(v["score"])]) for v in vectors("scores")]
    for v in vectors("threats"):
        question = f"outcomes {joined([v['threat'], v['position'], *v['expedition']])}"
        cases.append((question, sorted(map(joined, v["outcomes"]))))

    driver = about(language)["vectors"]
    for name, target in driver["copy"].items():
        (kit(language) / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE / language / name, kit(language) / target)
    try:
        lines = succeed(
            driver["run"], kit(language), input="".join(f"{q.strip()}\n" for q, _ in cases)
        )
    finally:
        for target in driver["copy"].values():
            (kit(language) / target).unlink()
    answers = [sorted(line.split("|")) for line in lines.splitlines()]
    assert list(zip([question for question, _ in cases], answers, strict=True)) == cases


def test_new_keeps_what_a_folder_holds(tmp_path):
    (tmp_path / "strategy.py").write_text("mine")
    assert "not empty" in ryzykanci("new", tmp_path, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    assert "typescript" in ryzykanci("new", tmp_path / "b", "--lang", "cobol", status=2).stderr
