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


def follow_tutorial(tmp_path, monkeypatch, *flags):
    """Returns each comparison's JSON."""
    need("git")
    for variable in "AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL":
        monkeypatch.setenv(f"GIT_{variable}", "test")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    comparisons = []
    for language, code in blocks("tutorial.md"):
        if language == "python":
            replace_definition(tmp_path / "mybot/strategy.py", code)
            continue
        for program, *words in map(shlex.split, code.splitlines()):
            if program == "cd":
                monkeypatch.chdir(*words)
            elif program == "git":
                subprocess.run([program, *words], check=True, capture_output=True)
            elif words[0] == "compare":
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


@pytest.mark.parametrize("page", ["bots.md", "learning.md", "simulator.md"])
def test_the_python_in_a_page_runs(tmp_path, page):
    examples = [code for language, code in blocks(page) if language == "python"]
    assert len(examples) == (3 if page == "learning.md" else 2)
    need("PettingZoo", page != "learning.md" or find_spec("pettingzoo") is not None)
    for code in examples:
        (path := tmp_path / "example.py").write_text(code)
        if "__main__" in code:
            result = json.loads(in_process("play", path, "random", *PATIENT, "--json").stdout)
            assert [s["forfeits"] for s in result["standings"] if s["name"] == "example"] == [0]
        else:
            subprocess.run([sys.executable, path], check=True)
