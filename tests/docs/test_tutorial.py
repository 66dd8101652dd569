import json
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec

import pytest

from helpers import PATIENT, ROOT, in_process, need


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def replace_definition(path, code):
    heading = re.findall(r"^(?:def|class) \w+", code, re.MULTILINE)[-1]
    old = re.search(rf"^{heading}\(.*?(?=\n\n\n)", path.read_text(), re.MULTILINE | re.DOTALL)[0]
    path.write_text(path.read_text().replace(old, code.rstrip()))


def steps(page, tmp_path, monkeypatch):
    """Makes the page's edits, and yields its `ryzykanci` commands and its other Python."""
    need("git")
    for variable in "AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL":
        monkeypatch.setenv(f"GIT_{variable}", "test")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for language, code in blocks(page):
        if language == "toml":
            with (tmp_path / "mybot/bot.toml").open("a") as manifest:
                manifest.write(code)
        elif "ryzykanci_referee" in code:
            yield code
        elif language == "python":
            replace_definition(tmp_path / "mybot/strategy.py", code)
        else:
            for program, *words in map(shlex.split, code.splitlines()):
                if program == "cd":
                    monkeypatch.chdir(*words)
                elif program == "git":
                    subprocess.run([program, *words], check=True, capture_output=True)
                else:
                    yield words


def follow_tutorial(tmp_path, monkeypatch, *flags):
    """Returns each comparison's JSON."""
    comparisons = []
    for words in steps("tutorial.md", tmp_path, monkeypatch):
        if words[0] == "compare":
            kept = "--replays", tmp_path / "replays", "--overwrite", "--seed", 1
            result = json.loads(in_process(*words, *flags, *kept, "--json").stdout)
            assert result["new"]["forfeits"] == result["old"]["forfeits"] == 0
            comparisons.append(result)
        else:
            in_process(*words)
    return comparisons


def test_the_tutorial_runs(tmp_path, monkeypatch):
    short = "--games", 2, "--seats", 2, "--jobs", 1, "--move-ms", 1, "--reserve-ms", 60_000
    assert [result["games"] for result in follow_tutorial(tmp_path, monkeypatch, *short)] == [2] * 5


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_each_step_of_the_tutorial_is_a_gain(tmp_path, monkeypatch):
    results = follow_tutorial(tmp_path, monkeypatch)
    print(*map(json.dumps, results), sep="\n")
    assert [result["verdict"] for result in results] == ["worse", *["better"] * 4]


def follow_workbench(tmp_path, monkeypatch, flags, games):
    """Returns each command's JSON, by its name. `flags` are added to them, by their names."""
    results = {}
    for step in steps("workbench.md", tmp_path, monkeypatch):
        if isinstance(step, str):
            script = step.replace("games=300", f"games={games}, move_ms=9000")
            printed = subprocess.check_output([sys.executable, "-W", "error", "-c", script])
            assert printed.count(b"points from maps") == 3
        elif step[0] == "new":
            in_process(*step)
        else:
            clock = [] if step[0] == "review" else [*PATIENT, "--seed", 1]
            done = in_process(*step, *flags.get(step[0], ()), *clock, "--json")
            assert "forfeited" not in done.stderr
            results[step[0]] = json.loads(done.stdout)
    assert {path.stem for path in tmp_path.glob("*.html")} == {"ranking", "tuning", "review"}
    return results


@pytest.mark.long
def test_the_workbench_runs(tmp_path, monkeypatch):
    short = "--seats", 2, "--jobs", 1, "--games"
    flags = {"tournament": (*short, 1), "compare": (*short, 2), "tune": (*short, 20)}
    results = follow_workbench(tmp_path, monkeypatch, flags | {"play": ("--games", 1)}, games=1)
    names = {standing["name"] for standing in results["tournament"]["standings"]}
    assert names == {"mybot", "mybot:HAND=1", "mybot@v1", "greedy"}


@pytest.mark.long
@pytest.mark.timeout(3600)
def test_the_workbench_gives_a_better_bot(tmp_path, monkeypatch):
    results = follow_workbench(tmp_path, monkeypatch, {}, games=300)
    print(*map(json.dumps, results.values()), sep="\n")
    assert results["tune"]["gain"] and len(results["review"]["mistakes"]) == 5


@pytest.mark.parametrize("page", ["bots.md", "learning.md", "simulator.md"])
def test_the_python_in_a_page_runs(tmp_path, page):
    examples = [code for language, code in blocks(page) if language == "python"]
    assert len(examples) == (5 if page == "learning.md" else 2)
    need("PettingZoo", page != "learning.md" or find_spec("pettingzoo") is not None)
    if page == "learning.md":
        in_process("play", "random", "random", "--replays", tmp_path / "games", *PATIENT)
    for code in examples:
        (path := tmp_path / "example.py").write_text(code)
        if "__main__" in code:
            result = json.loads(in_process("play", path, "random", *PATIENT, "--json").stdout)
            assert [s["forfeits"] for s in result["standings"] if s["name"] == "example"] == [0]
        else:
            subprocess.run([sys.executable, path], cwd=tmp_path, check=True)
