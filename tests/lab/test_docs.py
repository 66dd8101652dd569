import json
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec

import pytest

from helpers import PATIENT, ROOT, need, ryzykanci, summary


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def replace_definition(path, code):
    heading = re.search(r"^(def|class) \w+", code, re.MULTILINE)[0]
    old = re.search(rf"^{heading}\(.*?(?=\n\n\n)", path.read_text(), re.MULTILINE | re.DOTALL)[0]
    path.write_text(path.read_text().replace(old, code.rstrip()))


def test_the_tutorial_runs(tmp_path, monkeypatch):
    need("git")
    for variable in "AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL":
        monkeypatch.setenv(f"GIT_{variable}", "test")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("RYZYKANCI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    comparisons = 0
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
                short = "--games", 4, "--move-ms", 10, "--reserve-ms", 60_000, "--seed", 1
                kept = "--replays", tmp_path / "replays", "--overwrite"
                result = json.loads(ryzykanci(*words, *short, *kept, "--json").stdout)
                assert result["games"] == 4
                assert result["new"]["forfeits"] == result["old"]["forfeits"] == 0
                comparisons += 1
            else:
                ryzykanci(*words)
    assert comparisons == 4


@pytest.mark.parametrize("page", ["bots.md", "learning.md"])
def test_the_python_in_a_page_runs(tmp_path, page):
    examples = [code for language, code in blocks(page) if language == "python"]
    assert len(examples) == 2
    need("PettingZoo", page != "learning.md" or find_spec("pettingzoo") is not None)
    for code in examples:
        (path := tmp_path / "example.py").write_text(code)
        if "__main__" in code:
            assert summary("play", path, "random", *PATIENT)["bots"]["example"]["forfeits"] == 0
        else:
            subprocess.run([sys.executable, path], check=True)
